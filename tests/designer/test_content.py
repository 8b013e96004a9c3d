"""Base rows, --mod, the warnings of `content check`, orders files and the manual's combo."""

import csv
import re
from pathlib import Path

from workbench import SCENARIO, Workbench

RULES_1 = SCENARIO.replace("rules = 2", "rules = 1")


class Content(Workbench):
    def healths(self, arguments: str) -> dict[str, float]:
        self.succeed(f"phalanx run {arguments} --ticks 1 --state state.csv --force")
        rows = csv.DictReader(self.read("state.csv").splitlines())
        return {row["unit"]: float(row["health"]) for row in rows}

    def warnings(self, arguments: str) -> list[str]:
        return self.json_of(f"phalanx content check {arguments}")["warnings"]


class BaseRows(Content):
    def test_a_row_bakes_as_if_its_bases_cells_were_written_out(self) -> None:
        self.write(
            "short/skills.csv",
            "id,base,cost,effects,tree\ngrandchild,child,,,none\nchild,frost,7,slash,\n",
        )
        self.write(
            "long/skills.csv",
            "id,aim,range,cost,cooldown,montage,slot,interruptible,effects,tree\n"
            "grandchild,enemy,9,7,4,other,1,yes,slash,\nchild,enemy,9,7,4,other,1,yes,slash,use_on_enemy\n",
        )
        build = "phalanx content build s.toml --set skills.frost.range=9 --set skills.frost.cooldown=4"
        short, long = (self.json_of(f"{build} --mod {mod} -o {mod}.pack") for mod in ("short", "long"))
        self.assertEqual(short["hash"], long["hash"])

    def test_a_change_to_the_base_in_a_later_layer_reaches_only_the_cells_that_are_inherited(self) -> None:
        armies = SCENARIO.replace("swordsman", "heir").replace("spearman", "own")
        self.write(
            "s.toml", armies + "units.heir.base = 'archer'\nunits.own = { base = 'archer', health = 5 }"
        )
        self.assertEqual(self.healths("s.toml --set units.archer.health=123"), {"heir": 123, "own": 5})

    def test_a_unit_looks_like_its_base(self) -> None:
        self.write("m/models/giant.toml", (Path(__file__).parents[2] / "content/models/ram.toml").read_text())
        self.write("m/units.csv", "id,base,animations\ngiant,,swordsman\nheir,giant,\nlast,heir,\n")
        giant, last, swordsman = (
            self.json_of(f"phalanx content export {unit} --mod m -o {unit}")["vertices"]
            for unit in ("giant", "last", "swordsman")
        )
        self.assertEqual(last, giant)
        self.assertNotEqual(last, swordsman)

    def test_bad_bases_are_errors_with_their_lines(self) -> None:
        for rows, cause in [
            ("a,archr", "m/units.csv:2: base 'archr' is not one of the units; did you mean 'archer'?"),
            ("a,a", "m/units.csv:2: base 'a' leads back to 'a'"),
            ("a,b\nb,c\nc,b", "m/units.csv:4: base 'b' leads back to 'c'"),
        ]:
            self.write("m/units.csv", f"id,base\n{rows}\n")
            self.refuses("phalanx run s.toml --mod m", cause)
        self.write("s.toml", SCENARIO + "units.a.base = ['archer']")
        self.refuses("phalanx run s.toml", "s.toml:7: base takes one value")

    def test_the_new_columns_need_rules_2(self) -> None:
        for cell in ["units.archer.base='mage'", "skills.slash.next='stab'", "effects.stomp.shape='cone'"]:
            self.write("s.toml", RULES_1 + cell)
            self.refuses("phalanx run s.toml", "rules = 2")


class Mods(Content):
    def setUp(self) -> None:
        super().setUp()
        self.write("a/units.csv", "id,health\nswordsman,11\nspearman,12\n")
        self.write("b/units.csv", "id,health\nswordsman,21\n")

    def test_mods_come_in_order_after_the_scenarios_rows_and_before_set(self) -> None:
        self.write("s.toml", SCENARIO + "units.spearman.health = 5")
        self.assertEqual(self.healths("s.toml --mod a --mod b"), {"swordsman": 21, "spearman": 12})
        self.assertEqual(self.healths("s.toml --mod b --mod a")["swordsman"], 11)
        self.assertEqual(self.healths("s.toml --set units.swordsman.health=3 --mod a")["swordsman"], 3)

    def test_a_standard_scenario_takes_a_mod_under_either_rules(self) -> None:
        for rules in (1, 2):
            self.assertEqual(self.healths(f"skirmish --rules {rules} --mod b")["swordsman"], 21)

    def test_the_server_plays_what_the_tool_does(self) -> None:
        options = "s.toml --seed 1 --ticks 3"
        served = self.json_of(
            f"phalanx-server {options} --mod a --min-players 0 --listen 127.0.0.1:0 --http 127.0.0.1:0"
        )
        self.assertEqual(served["hash"], self.json_of(f"phalanx run {options} --mod a")["hash"])
        self.assertNotEqual(served["hash"], self.json_of(f"phalanx run {options}")["hash"])

    def test_a_table_with_no_ids_is_told_the_manuals_heading(self) -> None:
        self.write("a/units.csv", "health\n11\n")
        self.refuses("phalanx run s.toml --mod a", "has no header row with the column 'id'")

    def test_every_subcommand_that_bakes_reads_the_mod(self) -> None:
        for command in ["run", "batch", "bench", "selftest", "trace --squad 0", "content check"]:
            self.refuses(f"phalanx {command} s.toml --mod gone", "--mod: there is no content folder gone")

    def test_what_is_baked_already_refuses_a_mod(self) -> None:
        self.succeed("phalanx content build s.toml -o built")
        self.succeed("phalanx run s.toml --ticks 3 --record r.phr")
        for command in [
            "run built",
            "content check built",
            "run r.phr --from-tick 1",
            "trace r.phr --squad 0",
        ]:
            self.refuses(f"phalanx {command} --mod a", "--mod needs")

    def test_check_applies_set_to_a_scenario_and_to_a_mod(self) -> None:
        self.write("c/units.csv", "id,health\narcher,0\n")
        self.refuses("phalanx content check c", "health '0'")
        self.succeed("phalanx content check c --set units.archer.health=1")
        self.refuses("phalanx content check s.toml --set units.archer.health=0", "health '0'")
        self.refuses("phalanx content check a --set units.archr.health=1", "did you mean 'archer'?")
        self.refuses("phalanx content check a --set time_limit=5", "the mod has no scenario")
        self.write("a/scenarios/s.toml", SCENARIO + "content = ['..']\nunits.own.base = 'archer'")
        self.succeed("phalanx content check a --set time_limit=5 --set units.own.health=2")
        self.refuses("phalanx content check a --set time_limit=0", "time_limit '0'")


class CellsWithParts(Content):
    """A price, or a record such as `spawn`, is changed alike however its row was written."""

    def setUp(self) -> None:
        super().setUp()
        self.write("s.toml", SCENARIO + "reserve = 99\nresource = [{ name = 'gold' }, { name = 'wood' }]\n")

    def baked(self, file: str, text: str, options: str = "") -> str:
        mod = f"m{len(list(self.folder.iterdir()))}"
        self.write(f"{mod}/{file}", text)
        return self.json_of(f"phalanx content build s.toml --mod {mod} {options} -o {mod}.pack")["hash"]

    def test_set_changes_one_amount_of_a_price(self) -> None:
        wanted = self.baked("actions.csv", "id,price\nhire,wood:5 gold:7\n")
        for file, text in [
            ("actions.csv", "id,price\nhire,wood:5 gold:50\n"),
            ("actions.csv", "id,price\nhire,wood = 5\n"),
            ("actions.toml", "hire.price = { wood = 5, gold = 50 }"),
            ("actions.toml", "hire.price = [['wood', 5], ['gold', 50]]"),
        ]:
            self.assertEqual(self.baked(file, text, "--set actions.hire.price.gold=7"), wanted, text)
        self.refuses("phalanx run s.toml --set structures.wall.price.glod=7", "did you mean 'gold'?")

    def test_set_changes_one_amount_of_an_inherited_price(self) -> None:
        rows = "id,base,price\na,,wood:5 gold:50\nb,a,\nc,b,wood:1\n"
        self.assertEqual(
            self.baked("actions.csv", rows, "--set actions.b.price.gold=7"),
            self.baked("actions.csv", "id,price\na,wood:5 gold:50\nb,wood:5 gold:7\nc,wood:1\n"),
        )

    def test_an_heir_or_a_later_layer_keeps_the_other_cells_of_a_record(self) -> None:
        wanted = self.baked("actions.csv", "id,spawn.unit,spawn.count\na,archer,20\nb,archer,5\n")
        first = "a.spawn = { unit = 'archer', count = 20 }\n"
        self.assertEqual(self.baked("actions.toml", first + "b = { base = 'a', spawn.count = 5 }"), wanted)
        self.write("later/actions.toml", "b.spawn.count = 5")
        self.assertEqual(self.baked("actions.toml", first + "b.spawn.unit = 'archer'", "--mod later"), wanted)

    def test_a_list_in_one_cell_is_set_whole(self) -> None:
        self.write("m/clips.csv", "id,seconds,notifies\njab,1,hit:0.5\n")
        self.refuses("phalanx run s.toml --mod m --set clips.jab.notifies.1.at=0.2", "can only be set whole")

    def test_a_mod_may_use_what_its_scenario_declares(self) -> None:
        self.write("m/actions.csv", "id,price\nhire,gold:50\n")
        self.refuses("phalanx content check m", "in the scenario's `resource` list")
        self.write("m/waves.csv", "id,count\nfirst,3\n")
        declarations = "content = ['..']\ntables.waves.count = 'number'"
        self.write("m/scenarios/s.toml", self.read("s.toml") + declarations)
        self.assertEqual(self.warnings("m"), [])
        self.succeed("phalanx content export archer --content m -o archer")
        self.write("m/actions.csv", "id,price\nhire,glod:50\n")
        self.refuses("phalanx content check m", "m/actions.csv:2: resource 'glod'")


class ErrorsOfMergedRows(Content):
    def test_an_inherited_cell_is_reported_at_the_heir(self) -> None:
        self.write("m/units.csv", "id,base,skills\ncaptain,hero,cleave\n")
        self.refuses(
            "phalanx content check m",
            "m/units.csv:2: dash must be one of the unit's `skills`; 'captain' inherits `dash` from its base",
        )
        self.succeed("phalanx content check m --set units.captain.dash=none")

    def test_a_cell_that_an_override_keeps_is_reported_at_the_override(self) -> None:
        self.write("m/units.csv", "id,skills\nhero,cleave\n")
        cause = "dash must be one of the unit's `skills`; 'hero' overrides the row at"
        for rules in (1, 2):
            self.refuses(f"phalanx run s.toml --mod m --rules {rules}", f"m/units.csv:2: {cause}")
        self.refuses("phalanx run s.toml --set units.hero.skills=cleave", f"skills=cleave: {cause}")

    def test_a_standard_row_that_an_override_breaks_names_the_override(self) -> None:
        self.write("m/clips.csv", "id,notifies\nthrust,footstep:0.1\n")
        self.refuses("phalanx run s.toml --mod m", "'thrust' of the clips, which m/clips.csv:2 overrides")

    def test_a_base_on_a_standard_id_gets_a_warning(self) -> None:
        self.write("m/units.csv", "id,base\nram,cavalry\n")
        self.assertRegex(self.warnings("m")[0], "m/units.csv:2: 'ram' overrides a standard row")


class Warnings(Content):
    def test_each_ignored_file_that_looks_like_a_table_is_named_once(self) -> None:
        cures = {
            "Balance - effects.csv": "name it effects.csv",
            "effects.xlsx": "save it as CSV UTF-8, named effects.csv",
            "Balance.ods": "save each sheet",
            "Sheet1.tsv": "has the table's name",
            "skills - Copy.toml": "name it skills.toml",
            "buffs.csv.txt": "name it buffs.csv",
            "skills/more.xlsx": "save it as CSV",
            "languages/fr.xlsx": "save it as CSV",
        }
        innocent = ["README.md", "notes.txt", "~$effects.xlsx", "units.csv.bak", "music/list.csv"]
        for name in [*cures, *innocent, "buff/fire.csv"]:
            self.write(f"m/{name}", "id,damage\nslash,not-a-number\n")
        self.write("m/units.csv", "id,health\narcher,71\n")
        self.write("m/units-test.toml", SCENARIO)
        for name in ("one", "two"):
            self.write(f"m/scenarios/{name}.toml", SCENARIO + "content = ['..']")
        warnings = self.warnings("m")
        self.assertEqual(len(warnings), len(cures) + 1, warnings)
        for name, cure in (cures | {"buff": "did you mean 'buffs'?"}).items():
            self.assertRegex("\n".join(warnings), f"m/{re.escape(name)}: is ignored; .*{re.escape(cure)}")
        self.assertEqual(self.succeed("phalanx content check m"), "m: no errors, 9 warnings\n")

    def test_a_mod_of_only_a_workbook_gets_the_cure_beside_its_error(self) -> None:
        self.write("m/effects.xlsx", "")
        self.refuses("phalanx content check m", "save it as CSV UTF-8, named effects.csv")

    def test_a_table_of_later_rules_is_said_to_be_ignored(self) -> None:
        self.write("m/units.csv", "id,health\narcher,71\n")
        self.write("m/terrain.csv", "id,foot\nmud,0.5\n")
        self.assertEqual(self.warnings("s.toml --mod m"), [])
        self.assertRegex(self.warnings("s.toml --mod m --rules 1")[0], "terrain.csv: is ignored.*rules = 2")

    def test_declarations_of_tables_are_said_to_be_ignored_under_rules_1(self) -> None:
        self.write("m/units.csv", "id,health\narcher,71\n")
        self.write("m/tables.toml", "waves.count = 'number'")
        self.assertRegex(self.warnings("m --rules 1")[0], "tables.toml: is ignored.*rules = 2")

    def test_a_team_one_slip_from_another(self) -> None:
        slips = [("red", "rde"), ("red", "redd"), ("blue", "blu"), ("Green", "grean")]
        meant = [("red", "Red"), ("team1", "team2"), ("side_a", "side_b"), ("a", "b"), ("east", "west")]
        for first, second in slips + meant:
            self.write("s.toml", SCENARIO.replace('"red"', f"'{first}'").replace('"blue"', f"'{second}'"))
            warning = f"s.toml:5: the team '{second}' is one slip from '{first}', and the two are enemies"
            self.assertEqual(self.warnings("s.toml"), [warning] if (first, second) in slips else [])

    def test_a_skill_that_its_unit_can_never_pay_for(self) -> None:
        self.write(
            "m/units.csv", "id,animations,resource,skills\nyeoman,archer,,shoot\nranger,archer,1,shoot\n"
        )
        warning = "m/units.csv:2: the unit 'yeoman' can never use 'shoot', which costs 1; its `resource` is 0"
        self.assertEqual(self.warnings("s.toml --mod m"), [warning])

    def test_an_effect_that_becomes_loses(self) -> None:
        self.write("m/buffs.csv", "id,becomes\nsecond,archer\nthird,mage\n")
        self.write("m/effects.csv", "id,on,to,buff\nchange,hit,self,third\n")
        self.write("m/skills.csv", "id,effects\nstab,stab change\n")
        self.assertEqual(self.warnings("s.toml --mod m"), [])
        self.assertRegex(self.warnings("s.toml --mod m --rules 1")[0], "skills.csv:2: .*'third'.* is dropped")
        self.assertRegex(self.warnings("s.toml --mod m --set effects.change.on=start")[0], "effects are lost")

    def test_the_standard_content_and_the_starter_have_none(self) -> None:
        self.succeed("phalanx content init m")
        for subject in ["m", "siege", "siege --rules 1", "horde"]:
            self.assertEqual(self.warnings(subject), [])


class Orders(Content):
    def test_blank_lines_and_comments_are_skipped_and_still_counted(self) -> None:
        order = '{"tick": 2, "slot": "red", "command": "move", "squad": 0, "x": 5, "y": 5}\n'
        self.write("plain.jsonl", order)
        self.write("noted.jsonl", f"# The retreat\r\n\r\n  # Now\n// Go\n{order} \n")
        run = "phalanx run s.toml --ticks 9"
        plain, noted = (self.json_of(f"{run} --orders {name}.jsonl")["hash"] for name in ("plain", "noted"))
        self.assertEqual(noted, plain)
        self.assertNotEqual(noted, self.json_of(run)["hash"])
        self.write("bad.jsonl", "# One\n\nthree\n")
        self.refuses(f"{run} --orders bad.jsonl", "bad.jsonl:3:")

    def test_a_json_list_is_one_error_with_its_cure(self) -> None:
        self.write("list.json", '[\n  {\n    "tick": 2\n  }\n]\n')
        self.refuses("phalanx run s.toml --orders list.json", "phalanx: list.json:1: each line must be one")


class Manual(Content):
    def test_the_combo_strikes_for_10_then_20_then_40(self) -> None:
        page = (Path(__file__).parents[2] / "docs/combat.md").read_text()
        for name, text in re.findall(r"`(combo\.\w+)`:\n\n```\w*\n(.*?)```", page, re.DOTALL):
            self.write(name, text)
        for ticks, health in [(39, 990), (69, 970), (100, 930)]:
            self.succeed(f"phalanx run combo.toml --orders combo.jsonl --ticks {ticks} --state s.csv --force")
            rows = csv.DictReader(self.read("s.csv").splitlines())
            self.assertEqual([float(row["health"]) for row in rows if row["unit"] == "dummy"], [health])
