<?xml version="1.0" encoding="UTF-8"?>
<!-- A soldier who, once he has killed, stays when his squad breaks. -->
<root BTCPP_format="4">
  <BehaviorTree ID="veteran">
    <ReactiveFallback>
      <ReactiveSequence name="lose heart">
        <Inverter><HasValour at_least="20"/></Inverter>
        <SubTree ID="rout"/>
      </ReactiveSequence>
      <ReactiveSequence name="fight">
        <Inverter><HasOrder order="move"/></Inverter>
        <FindTarget/>
        <Attack/>
      </ReactiveSequence>
      <March/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
