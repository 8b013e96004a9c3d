<root BTCPP_format="4">
  <!-- A soldier that works through the exercises while it fights. -->
  <BehaviorTree ID="scholar">
    <Parallel success_count="-1" failure_count="-1">
      <Repeat><ForceSuccess><SubTree ID="composites"/></ForceSuccess></Repeat>
      <Repeat><ForceSuccess><SubTree ID="decorators"/></ForceSuccess></Repeat>
      <Repeat><ForceSuccess><SubTree ID="lists"/></ForceSuccess></Repeat>
      <Repeat><ForceSuccess><SubTree ID="conditions"/></ForceSuccess></Repeat>
      <Repeat><ForceSuccess><SubTree ID="soldier"/></ForceSuccess></Repeat>
    </Parallel>
  </BehaviorTree>

  <BehaviorTree ID="coin">
    <RandomProbability probability="0.5">
      <AddToBlackboard output_key="team.heads" value="1"/>
    </RandomProbability>
  </BehaviorTree>

  <BehaviorTree ID="composites">
    <Sequence>
      <RandomSelector>
        <AlwaysFailure/>
        <SubTree ID="coin"/>
        <Sleep msec="300"/>
        <AddToBlackboard output_key="team.picked" value="1"/>
      </RandomSelector>
      <RetryUntilSuccessful num_attempts="3">
        <SequenceWithMemory>
          <AddToBlackboard output_key="team.begun" value="1"/>
          <SubTree ID="coin"/>
          <AddToBlackboard output_key="team.ended" value="1"/>
        </SequenceWithMemory>
      </RetryUntilSuccessful>
      <Fallback>
        <Parallel success_count="2" failure_count="2">
          <SubTree ID="coin"/>
          <SubTree ID="coin"/>
          <Sleep msec="400"/>
        </Parallel>
        <AddToBlackboard output_key="team.fallen_back" value="1"/>
      </Fallback>
      <WhileDoElse>
        <SubTree ID="coin"/>
        <Sleep msec="250"/>
        <AlwaysSuccess/>
      </WhileDoElse>
      <AddToBlackboard output_key="global.composites" value="1"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="decorators">
    <Sequence>
      <RunOnce><AddToBlackboard output_key="global.born" value="1"/></RunOnce>
      <Inverter><ForceFailure><SubTree ID="coin"/></ForceFailure></Inverter>
      <Repeat num_cycles="2"><AddToBlackboard output_key="laps" value="1"/></Repeat>
      <ForceSuccess>
        <Timeout msec="500">
          <KeepRunningUntilFailure><SubTree ID="coin"/></KeepRunningUntilFailure>
        </Timeout>
      </ForceSuccess>
      <Delay delay_msec="350"><AddToBlackboard output_key="global.delayed" value="1"/></Delay>
      <Cooldown msec="2500"><AddToBlackboard output_key="global.cooled" value="1"/></Cooldown>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="lists">
    <Sequence>
      <DeclareVariable key="queue" type="int" capacity="3"/>
      <DeclareVariable key="team.roll" type="agent" capacity="5"/>
      <DeclareVariable key="next" type="int"/>
      <DeclareVariable key="front" type="int"/>
      <AddToBlackboard output_key="next" value="7"/>
      <Fallback>
        <ListPush list="{queue}" value="{next}"/>
        <ListPop list="{queue}" output_key="front"/>
      </Fallback>
      <Fallback>
        <ListPush list="{team.roll}" value="{self}"/>
        <ListClear list="{team.roll}"/>
      </Fallback>
      <CompareBlackboard variable="{front}" is="above" value="40"/>
      <SetBlackboard output_key="global.front" value="{front}"/>
      <ListClear list="{queue}"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="conditions">
    <Parallel success_count="-1" failure_count="1">
      <IfThenElse>
        <CompareHealth is="below" value="60" percent="true" store="{health}"/>
        <AddToBlackboard output_key="team.wounded" value="{health}"/>
        <AlwaysSuccess/>
      </IfThenElse>
      <IfThenElse>
        <InBattleRadius/>
        <AddToBlackboard output_key="team.near" value="1"/>
        <AlwaysSuccess/>
      </IfThenElse>
      <IfThenElse>
        <IsUnit who="{target}" unit="scholar"/>
        <AddToBlackboard output_key="team.matched" value="1"/>
        <AlwaysSuccess/>
      </IfThenElse>
      <IfThenElse>
        <HasSource who="{target}" source="lunge"/>
        <AddToBlackboard output_key="team.lunged_at" value="1"/>
        <AlwaysSuccess/>
      </IfThenElse>
      <IfThenElse>
        <CompareMorale is="at_most" value="80"/>
        <AddToBlackboard output_key="team.shaken" value="1"/>
        <AlwaysSuccess/>
      </IfThenElse>
    </Parallel>
  </BehaviorTree>

  <!-- It walks to a post, shadows an enemy, runs from it, and catches up with a friend. -->
  <BehaviorTree ID="scout">
    <Sequence>
      <MoveTo point="29;12" radius="6"/>
      <FindTarget radius="40"/>
      <ForceSuccess><Timeout msec="2000"><Follow radius="3"/></Timeout></ForceSuccess>
      <ForceSuccess><Timeout msec="1500"><Flee distance="7"/></Timeout></ForceSuccess>
      <FindTarget target="{friend}" among="wounded_allies" radius="40" every="0.2"/>
      <Follow target="{friend}" teleport="5"/>
    </Sequence>
  </BehaviorTree>
</root>
