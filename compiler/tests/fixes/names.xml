<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <Sequnce>
      <!-- Then </Sequnce>. -->
      <Walk sped="2" _skipif="true"/>
      <Find found="it"/>
    </Sequnce >
    <SequenceStar><Walk/></SequenceStar>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Walk">
      <input_port name="speed" type="double"/>
    </Action>
  </TreeNodesModel>
  <Include/>
</root>
