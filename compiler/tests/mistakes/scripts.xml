<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <Script code="name := 'Ann'; age := 3"/>
      <Script code="greeting := 'Hello ' .. name"/>
      <ScriptCondition code="age &gt; 1 &amp;&amp; name == 3"/>
      <Script code="age = 'old'"/>
      <Script code="age > 1 && age % 2"/>
      <Script code="age + 1 = 2"/>
      <Script code="age = (1 + "/>
      <Script code="age = 1."/>
      <Script code="mood := age ? 'glad' : 0"/>
      <ScriptCondition code="name < 'B'"/>
      <ScriptCondition code="age == LIMIT"/>
      <Say text="{age}" _skipIf="name"/>
      <SubTree ID="Count" times="many"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Count"><Repeat num_cycles="{times}"><Say/></Repeat></BehaviorTree>
  <TreeNodesModel>
    <Action ID="Say"><input_port name="text" type="std::string"/></Action>
  </TreeNodesModel>
</root>
