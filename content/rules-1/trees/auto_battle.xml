<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <!-- Goes through the six slots in order, and succeeds once a skill is queued. -->
  <BehaviorTree ID="auto_battle">
    <Fallback>
      <SubTree ID="try_skill" slot="1" _autoremap="true"/>
      <SubTree ID="try_skill" slot="2" _autoremap="true"/>
      <SubTree ID="try_skill" slot="3" _autoremap="true"/>
      <SubTree ID="try_skill" slot="4" _autoremap="true"/>
      <SubTree ID="try_skill" slot="5" _autoremap="true"/>
      <SubTree ID="try_skill" slot="6" _autoremap="true"/>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="try_skill">
    <Sequence>
      <SkillReady slot="{slot}"/>
      <SkillTree slot="{slot}" tree="{tree}"/>
      <DynamicSubTree tree="{tree}" _autoremap="true"/>
    </Sequence>
  </BehaviorTree>

  <!-- The trees that skills name. Each is given the skill's {slot}. -->
  <BehaviorTree ID="use_on_enemy">
    <ReactiveSequence>
      <InBattleRadius/>
      <BuffsWouldTake slot="{slot}"/>
      <Cast slot="{slot}"/>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="use_when_close">
    <ReactiveSequence>
      <CompareDistance is="below" value="3"/>
      <BuffsWouldTake slot="{slot}"/>
      <Cast slot="{slot}"/>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="use_to_close">
    <ReactiveSequence>
      <InBattleRadius/>
      <CompareDistance is="above" value="5"/>
      <Inverter><HasOrder order="hold"/></Inverter>
      <Cast slot="{slot}"/>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="use_on_ally">
    <ReactiveSequence>
      <FindTarget target="{ally}" among="allies" radius="6" every="0"/>
      <BuffsWouldTake target="{ally}" slot="{slot}"/>
      <Cast target="{ally}" slot="{slot}"/>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="use_on_wounded">
    <ReactiveSequence>
      <FindTarget target="{patient}" among="wounded_allies" radius="15" every="2"/>
      <Cast target="{patient}" slot="{slot}"/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
