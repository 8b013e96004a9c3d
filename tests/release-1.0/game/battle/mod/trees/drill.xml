<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <BehaviorTree ID="sentry">
    <ReactiveFallback>
      <ReactiveSequence>
        <IsFlanked within="1.5" from="10;20" who="{self}" when="{asked}"/>
        <GameSalute when="{asked}" proudly="true"/>
      </ReactiveSequence>
      <GameSalute when="{asked}" proudly="false"/>
    </ReactiveFallback>
  </BehaviorTree>
  <BehaviorTree ID="marcher">
    <March/>
  </BehaviorTree>
</root>
