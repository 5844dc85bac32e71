<!-- Lowers to every node and operation that the language has no syntax for. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Imported">
    <Sequence>
      <Script code="count := 3; mask := 5; hold := false"/>
      <Repeat num_cycles="-1">
        <ForceSuccess>
          <Parallel success_count="-1" failure_count="1">
            <ReactiveSequence>
              <Clear/>
              <Carry mask="{mask}" _onHalted="mask := (mask ^ count) &amp; 15 | 1"/>
            </ReactiveSequence>
            <ReactiveFallback>
              <Clear/>
              <Look/>
              <Carry mask="0" _skipIf="count == 5"/>
            </ReactiveFallback>
            <ReactiveSequence>
              <Look/>
              <Look _post="count += 1"/>
            </ReactiveSequence>
            <WhileDoElse>
              <Look/>
              <Carry mask="1"/>
            </WhileDoElse>
            <RecoveryNode number_of_retries="2">
              <Look/>
              <Carry mask="2"/>
            </RecoveryNode>
          </Parallel>
        </ForceSuccess>
      </Repeat>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Skipped">
    <Look _skipIf="true"/>
  </BehaviorTree>
  <TreeNodesModel>
    <Condition ID="Clear"/>
    <Action ID="Look"/>
    <Action ID="Carry"><input_port name="mask" type="int"/></Action>
  </TreeNodesModel>
</root>
