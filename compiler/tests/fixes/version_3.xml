<root main_tree_to_execute="Guard" BTCPP_format="3">
  <BehaviorTree ID="Guard">
    <Sequence>
      <SubTree ID="Go" to="{home}" __autoremap="true"/>
      <SubTreePlus ID="Go" __autoremap="true" to="1"/>
      <SubTreePlus ID="Go" __autoremap="true" to="2"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Go">
    <inverter><Walk to="{to}"/></inverter>
  </BehaviorTree>
</root>
