<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <Sequence>
      <Walk speed="1,5"/>
      <Walk speed="pace"/>
      <Find found="it" near="3"/>
      <Rest long="1"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Walk"><input_port name="speed" type="double"/></Action>
    <Action ID="Find"><output_port name="found" type="int"/></Action>
    <Action ID="Rest" />
  </TreeNodesModel>
</root>
