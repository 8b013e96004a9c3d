<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <BehaviorTree ID="monk">
    <Sequence>
      <GameSkip><AlwaysFailure/></GameSkip>
      <GameTell beads="{beads}" prayer="vespers" omen="comet" who="{self}" where="3;4"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="still">
    <AlwaysSuccess/>
  </BehaviorTree>
  <BehaviorTree ID="oracle">
    <GameForesee/>
  </BehaviorTree>
</root>
