<?xml version="1.0" encoding="UTF-8"?>
<!-- A robot that carries parcels, and charges when it must. In BehaviorTree.CPP's format. -->
<root BTCPP_format="4" main_tree_to_execute="Courier">
  <BehaviorTree ID="Courier">
    <ReactiveFallback>
      <Sequence name="recharge" _failureIf="battery &gt;= 20">
        <SubTree ID="Travel" place="dock" tries="5"/>
        <Charge _onSuccess="battery = 100.0"/>
      </Sequence>
      <Sequence name="deliver">
        <TakeParcel address="{address}"/>
        <SubTree ID="Travel" place="{address}" tries="2"/>
        <Script code="delivered += 1"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Travel">
    <RetryUntilSuccessful num_attempts="{tries}">
      <Timeout msec="30000">
        <DriveTo place="{place}"/>
      </Timeout>
    </RetryUntilSuccessful>
  </BehaviorTree>

  <TreeNodesModel>
    <Action ID="Charge"/>
    <Action ID="TakeParcel">
      <output_port name="address" type="std::string">Where it is going.</output_port>
    </Action>
    <Action ID="DriveTo">
      <input_port name="place" type="std::string"/>
      <input_port name="speed" type="double" default="0.5">In metres a second.</input_port>
    </Action>
  </TreeNodesModel>
</root>
