<root>
  <BehaviorTree ID="Main">
    <Sequence>
      <Walk to="a < b">
    </Sequence>
  </BehaviorTree>
</root>
