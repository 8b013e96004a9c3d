// What a client knows.

using System;

namespace Phalanx
{
    public unsafe partial class Client
    {
        ListBuffer<ClientEvent> events;
        ListBuffer<Team> teams;
        ListBuffer<Squad> squads;
        ListBuffer<Banner> banners;
        ListBuffer<double> resources;
        ListBuffer<ActionState> actions;
        ListBuffer<Buff> buffs;
        ListBuffer<double> columnValues, cellValues;

        public Match GetMatch()
        {
            var match = new Match { Size = (uint)sizeof(Match) };
            handle.Check(Native.phalanx_get_match(handle, &match));
            return match;
        }

        public Map GetMap()
        {
            var map = new Map { Size = (uint)sizeof(Map) };
            handle.Check(Native.phalanx_get_map(handle, &map));
            return map;
        }

        public ReadOnlySpan<ClientEvent> GetEvents() =>
            events.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_events(c, list));

        public ReadOnlySpan<Team> GetTeams() =>
            teams.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_teams(c, list));

        public ReadOnlySpan<Squad> GetSquads() =>
            squads.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_squads(c, list));

        public ReadOnlySpan<Banner> GetBanners() =>
            banners.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_banners(c, list));

        public ReadOnlySpan<double> GetResources() =>
            resources.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_resources(c, list));

        public ReadOnlySpan<ActionState> GetActions() =>
            actions.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_actions(c, list));

        /// <summary>Its hero's. There are none without a living hero.</summary>
        public ReadOnlySpan<Buff> GetBuffs()
        {
            handle.Found(buffs.TryFill(handle, 0, static (c, _, list) => Native.phalanx_get_buffs(c, list), out var found));
            return found;
        }

        /// <summary>Each cell's kind of ground, in the map's order. It is empty where nothing is painted.</summary>
        public ReadOnlySpan<byte> GetGround()
        {
            Map map = GetMap();
            byte* kinds;
            handle.Check(Native.phalanx_get_ground(handle, &kinds));
            return Spans.Of(kinds, (long)map.Columns * map.Rows);
        }

        public float GetHeight(Float2 point)
        {
            float height;
            handle.Check(Native.phalanx_get_height(handle, point.X, point.Y, &height));
            return height;
        }

        /// <summary>False unless it has a living hero.</summary>
        public bool TryGetHero(out Hero hero)
        {
            hero = new Hero { Size = (uint)sizeof(Hero) };
            fixed (Hero* place = &hero) return handle.Found(Native.phalanx_get_hero(handle, place));
        }

        /// <summary>False unless this client is in the column's audience and the agent has a row.</summary>
        public bool TryGetColumn(string column, uint agent, out ReadOnlySpan<double> values) =>
            handle.Found(columnValues.TryFill(
                handle, (column, agent), static (c, a, list) => Native.phalanx_get_column(c, a.column, a.agent, list),
                out values));

        /// <summary>False past the table's last row.</summary>
        public bool TryGetName(string table, uint row, out Utf8Text name)
        {
            name = default;
            fixed (Utf8Text* place = &name) return handle.Found(Native.phalanx_get_name(handle, table, row, place));
        }

        public ReadOnlySpan<double> GetCell(string table, uint row, string column) => cellValues.Fill(
            handle, (table, row, column), static (c, a, list) => Native.phalanx_get_cell(c, a.table, a.row, a.column, list));

        public Utf8Text Translate(string key)
        {
            Utf8Text text;
            handle.Check(Native.phalanx_translate(handle, key, &text));
            return text;
        }

        /// <summary>A file that the content copies into its packs. False until the art has come.</summary>
        public bool TryGetFile(string path, out ReadOnlySpan<byte> bytes)
        {
            byte* first = null;
            ulong size = 0;
            bool found = handle.Found(Native.phalanx_get_file(handle, path, &first, &size));
            bytes = Spans.Of(first, (long)size);
            return found;
        }
    }
}
