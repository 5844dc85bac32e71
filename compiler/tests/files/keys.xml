<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <ReactiveSequence _while="health < 20 && !cornered" _onHalted="halts += 1">
      <Script code="count := 0; share := 1; share += 1/2; flag := 1 < count < 3; mood := 'calm'"/>
      <SetBlackboard output_key="laps" value="2"/>
      <SetBlackboard output_key="note" value="2"/>
      <Repeat num_cycles="{laps}"><Find found="{target}" range="{range}"/></Repeat>
      <Switch2 variable="{mode}" case_1="walk" case_2="run">
        <Go goal="{target}"/>
        <Go goal="1;2;0" after="250"/>
        <SubTree ID="Inner" step="2" total="{count}"/>
      </Switch2>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="Inner">
    <Script code="own := total > 1 ? step : 0; total += own; @seen := true"/>
  </BehaviorTree>
  <TreeNodesModel>
    <Condition ID="Find">
      <output_port name="found" type="geometry::Pose"/>
      <input_port name="range" type="float"/>
      <input_port name="kinds" type="std::vector&lt;int, std::allocator&lt;int&gt; &gt;" default="1;2"/>
    </Condition>
    <Action ID="Go">
      <input_port name="goal" type="geometry::Pose"/>
      <input_port name="after" type="std::chrono::milliseconds"/>
      <output_port name="code" type="uint16"/>
    </Action>
  </TreeNodesModel>
</root>
