<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <Walk speed="2"/>
  </BehaviorTree>
</root>
