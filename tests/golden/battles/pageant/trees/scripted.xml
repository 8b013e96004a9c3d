<root BTCPP_format="4">
  <BehaviorTree ID="scripted">
    <Sequence>
      <Script code="turns += 1; share := (turns * 7 % 5 - 2) / 3; team.turns += 1"/>
      <Sleep msec="{rest}" _skipIf="share > 0" _post="rest := share &lt; -0.5 ? 300 : 100"/>
      <ForceSuccess><ScriptCondition code="0 &lt;= share &lt; 1 and not target" _onFailure="misses += 1"/></ForceSuccess>
      <FindTarget _successIf="target != none and turns % 2 == 0" _onSuccess="@found -= 1"/>
      <Precondition if="target != none or misses >= 3" else="SKIPPED">
        <Timeout msec="1200">
          <Attack _failureIf="turns == 4" _while="team.turns != 20" _onHalted="halts += 1; halts *= 2"/>
        </Timeout>
      </Precondition>
    </Sequence>
  </BehaviorTree>
</root>
