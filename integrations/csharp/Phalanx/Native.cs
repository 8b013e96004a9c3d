// Every function of phalanx/client.h, in its order. The library is 64-bit, where a system has one calling convention.

using System;
using System.Runtime.InteropServices;

namespace Phalanx
{
    static unsafe class Native
    {
        const string Library = "phalanx_client";
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        [DllImport(Library)]
        public static extern uint phalanx_api_version();
        [DllImport(Library)]
        public static extern byte* phalanx_last_error();
        [DllImport(Library)]
        public static extern Status phalanx_create(NativeOptions* options, out ClientHandle client);
        [DllImport(Library)]
        public static extern Status phalanx_give_token(ClientHandle client, byte* token);
        [DllImport(Library)]
        public static extern Status phalanx_refuse_token(ClientHandle client, [MarshalAs(Utf8)] string reason);
        [DllImport(Library)]
        public static extern Status phalanx_destroy(IntPtr client);
        [DllImport(Library)]
        public static extern Status phalanx_poll(ClientHandle client);
        [DllImport(Library)]
        public static extern Status phalanx_get_standing(ClientHandle client, Standing* standing);
        [DllImport(Library)]
        public static extern Status phalanx_look(ClientHandle client, float x, float y, float radius);
        [DllImport(Library)]
        public static extern Status phalanx_order(
            ClientHandle client, [MarshalAs(Utf8)] string command, NativeArgument* arguments, uint count,
            [MarshalAs(Utf8)] string text);
        [DllImport(Library)]
        public static extern Status phalanx_steer(ClientHandle client, HeroInput* input);
        [DllImport(Library)]
        public static extern Status phalanx_preview_skill(
            ClientHandle client, uint skill, float aimX, float aimY, NativeList* path);
        [DllImport(Library)]
        public static extern Status phalanx_set_ready(ClientHandle client, uint ready);
        [DllImport(Library)]
        public static extern Status phalanx_get_players(ClientHandle client, NativeList* players);
        [DllImport(Library)]
        public static extern Status phalanx_say(ClientHandle client, Audience audience, [MarshalAs(Utf8)] string text);
        [DllImport(Library)]
        public static extern Status phalanx_ping(ClientHandle client, Audience audience, float x, float y);
        [DllImport(Library)]
        public static extern Status phalanx_get_events(ClientHandle client, NativeList* events);
        [DllImport(Library)]
        public static extern Status phalanx_get_match(ClientHandle client, Match* match);
        [DllImport(Library)]
        public static extern Status phalanx_get_teams(ClientHandle client, NativeList* teams);
        [DllImport(Library)]
        public static extern Status phalanx_get_map(ClientHandle client, Map* map);
        [DllImport(Library)]
        public static extern Status phalanx_get_ground(ClientHandle client, byte** kinds);
        [DllImport(Library)]
        public static extern Status phalanx_get_height(ClientHandle client, float x, float y, float* height);
        [DllImport(Library)]
        public static extern Status phalanx_get_squads(ClientHandle client, NativeList* squads);
        [DllImport(Library)]
        public static extern Status phalanx_get_banners(ClientHandle client, NativeList* banners);
        [DllImport(Library)]
        public static extern Status phalanx_get_hero(ClientHandle client, Hero* hero);
        [DllImport(Library)]
        public static extern Status phalanx_get_resources(ClientHandle client, NativeList* stocks);
        [DllImport(Library)]
        public static extern Status phalanx_get_actions(ClientHandle client, NativeList* actions);
        [DllImport(Library)]
        public static extern Status phalanx_get_buffs(ClientHandle client, NativeList* buffs);
        [DllImport(Library)]
        public static extern Status phalanx_get_column(
            ClientHandle client, [MarshalAs(Utf8)] string column, uint agent, NativeList* values);
        [DllImport(Library)]
        public static extern Status phalanx_get_name(
            ClientHandle client, [MarshalAs(Utf8)] string table, uint row, Utf8Text* name);
        [DllImport(Library)]
        public static extern Status phalanx_get_cell(
            ClientHandle client, [MarshalAs(Utf8)] string table, uint row, [MarshalAs(Utf8)] string column,
            NativeList* values);
        [DllImport(Library)]
        public static extern Status phalanx_translate(
            ClientHandle client, [MarshalAs(Utf8)] string key, Utf8Text* text);
        [DllImport(Library)]
        public static extern Status phalanx_get_file(
            ClientHandle client, [MarshalAs(Utf8)] string path, byte** bytes, ulong* size);
        [DllImport(Library)]
        public static extern Status phalanx_draw(ClientHandle client, Lens* lens, Frame* frame);
        [DllImport(Library)]
        public static extern Status phalanx_get_batches(ClientHandle client, NativeList* batches);
        [DllImport(Library)]
        public static extern Status phalanx_get_agents(ClientHandle client, DetailLevel level, NativeList* agents);
        [DllImport(Library)]
        public static extern Status phalanx_get_agent(ClientHandle client, uint id, Agent* agent);
        [DllImport(Library)]
        public static extern Status phalanx_pick_ray(
            ClientHandle client, Float3* origin, Float3* direction, Pick* pick);
        [DllImport(Library)]
        public static extern Status phalanx_pick_box(
            ClientHandle client, float x0, float y0, float x1, float y1, NativeList* instances);
        [DllImport(Library)]
        public static extern Status phalanx_get_figure(ClientHandle client, uint index, Figure* figure);
        [DllImport(Library)]
        public static extern Status phalanx_get_figure_clips(ClientHandle client, uint index, NativeList* clips);
        [DllImport(Library)]
        public static extern Status phalanx_get_projectiles(ClientHandle client, NativeList* list);
        [DllImport(Library)]
        public static extern Status phalanx_get_gates(ClientHandle client, NativeList* gates);
        [DllImport(Library)]
        public static extern Status phalanx_get_structures(ClientHandle client, NativeList* structures);
        [DllImport(Library)]
        public static extern Status phalanx_get_cues(ClientHandle client, NativeList* cues);
        [DllImport(Library)]
        public static extern Status phalanx_get_portraits(ClientHandle client, NativeList* portraits);
        [DllImport(Library)]
        public static extern Status phalanx_get_markers(ClientHandle client, NativeList* markers);
        [DllImport(Library)]
        public static extern Status phalanx_get_assets(ClientHandle client, NativeList* assets);
        [DllImport(Library)]
        public static extern Status phalanx_asset_loaded(
            ClientHandle client, CueKind kind, [MarshalAs(Utf8)] string name);
        [DllImport(Library)]
        public static extern Status phalanx_skip(ClientHandle client);
        [DllImport(Library)]
        public static extern Status phalanx_host_create(NativeHostOptions* options, out HostHandle host);
        [DllImport(Library)]
        public static extern Status phalanx_host_destroy(IntPtr host);
        [DllImport(Library)]
        public static extern Status phalanx_host_run(HostHandle host, double seconds);
        [DllImport(Library)]
        public static extern Status phalanx_host_step(HostHandle host, uint ticks);
        [DllImport(Library)]
        public static extern Status phalanx_host_set_speed(HostHandle host, float speed);
        [DllImport(Library)]
        public static extern Status phalanx_host_set_paused(HostHandle host, uint paused);
        [DllImport(Library)]
        public static extern Status phalanx_host_stop(HostHandle host);
        [DllImport(Library)]
        public static extern Status phalanx_host_save(HostHandle host, [MarshalAs(Utf8)] string path, HostFlags flags);
        [DllImport(Library)]
        public static extern Status phalanx_host_get_standing(HostHandle host, HostStanding* standing);
        [DllImport(Library)]
        public static extern Status phalanx_host_join(
            HostHandle host, NativeJoin* join, NativeOptions* options, out ClientHandle client);
        [DllImport(Library)]
        public static extern Status phalanx_host_admit(HostHandle host, NativeJoin* join, NativeGrant* grant);
        [DllImport(Library)]
        public static extern Status phalanx_host_receive(HostHandle host, ulong peer, byte* datagram, uint size);
        [DllImport(Library)]
        public static extern Status phalanx_replay_open(
            NativeReplay* replay, NativeOptions* options, out ClientHandle client);
        [DllImport(Library)]
        public static extern Status phalanx_replay_seek(ClientHandle client, uint tick);
        [DllImport(Library)]
        public static extern Status phalanx_replay_set_speed(ClientHandle client, float speed);
        [DllImport(Library)]
        public static extern Status phalanx_replay_set_fog(ClientHandle client, uint slot);
        [DllImport(Library)]
        public static extern Status phalanx_replay_get_standing(ClientHandle client, ReplayStanding* standing);
    }
}
