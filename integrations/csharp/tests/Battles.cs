using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Phalanx;
using static Program;

/// <summary>Plays test_binding.py's scenario: 60 spearmen and a hero a side, at x = 30 and 130 of 160 by 60.</summary>
static class Battles
{
    const int Agents = 122;

    public static void JoinServer(string token, string mode)
    {
        var lines = new List<string>();
        using var client = new Client(new ClientOptions
        {
            Flags = ClientFlags.NoArt,
            Token = place =>
            {
                Convert.FromBase64String(token).CopyTo(place);
                return TokenAnswer.Written;
            },
            Log = (_, line) => lines.Add(line),
        });
        March(client, () => Thread.Sleep(5));
        Standing standing = client.GetStanding();
        Expect(standing.Lockstep == (mode == "lockstep") && standing.Desyncs == 0, "its mode, and no desync");
        Expect(standing.HashesChecked > 30 == standing.Lockstep, "hashes to be checked in lockstep");
        Expect(lines.Contains("playing"), "a line in the log");
    }

    public static void HostSaveAndReplay(string build, string folder)
    {
        string record = Path.Combine(folder, "战役.phr"), save = Path.Combine(folder, "save.phr");
        int jobs = 0;
        using var host = new Host(new HostOptions
        {
            Build = build, Seed = 1, Record = record, MinPlayers = 1, Flags = HostFlags.WaitForReady,
            ParallelFor = batch => jobs += Parallel.For(0, batch.Count, batch.Run).IsCompleted ? batch.Count : 0,
        });
        using Client client = host.Join(new JoinRequest { Name = "Zoë", Slot = "red-1", Flags = JoinFlags.Lockstep });
        Until(client, () => host.Step(), () => client.GetPlayers().Length == 1, "the roster");
        Expect(client.GetPlayers().ToArray()[0].Name.ToString() == "Zoë" && host.GetStanding().Phase == Phase.Lobby, "a lobby");
        client.SetReady(true);
        March(client, () => host.Step());
        Expect(jobs > 0, "jobs for the game's threads");

        client.Say(Audience.ToTeam, "前进");
        Until(client, () => host.Step(), () => Heard(client, EventKind.Chat, one => one.Text.ToString() == "前进"), "chat");
        client.Ping(Audience.ToAll, new Float2(7, 9));
        Until(client, () => host.Step(), () => Heard(client, EventKind.Ping, one => one.Position.Y == 9), "a ping");

        host.SetSpeed(2);
        uint before = host.GetStanding().Tick;
        host.Run(0.25);
        Expect(host.GetStanding().Tick - before is >= 14 and <= 16, "half a second of ticks");
        host.SetPaused(true);
        HostStanding saved = host.GetStanding();
        host.Save(save);
        Refused(Status.ErrorIo, "exists already", () => host.Save(save));
        host.Save(save, replace: true);
        host.SetPaused(false);
        host.Step(30);
        host.Stop();

        using var loaded = new Host(new HostOptions { Load = save });
        Expect(loaded.GetStanding().Hash == saved.Hash, "the saved hash after a load");
        using var fromFile = new Replay(record, build);
        host.Dispose();
        using var fromBytes = new Replay(File.ReadAllBytes(record));
        foreach (Replay replay in new[] { fromFile, fromBytes })
        {
            replay.SetSpeed(0);
            replay.SetFog(Api.None);
            replay.Seek(saved.Tick);
            Expect(replay.GetReplayStanding().Hash == saved.Hash, "the saved hash after a seek");
        }
    }

    public static void UseOwnTransport(string build)
    {
        const ulong Peer = 1UL << 40;
        var toClient = new Queue<byte[]>();
        double now = 0;
        using var host = new Host(new HostOptions
        {
            Build = build,
            Send = (peer, datagram) => toClient.Enqueue(peer == Peer ? datagram.ToArray() : throw new Exception("a stranger")),
        });
        using var client = new Client(new ClientOptions
        {
            Flags = ClientFlags.NoArt | ClientFlags.TokenLater,
            Send = datagram => host.Receive(Peer, datagram),
            Receive = place =>
            {
                byte[] next = toClient.Count > 0 ? toClient.Dequeue() : new byte[0];
                next.CopyTo(place);
                return next.Length;
            },
            Clock = () => now,
        });
        void Frame()
        {
            now += 1 / 60.0;
            host.Run(1 / 60.0);
        }
        Until(client, Frame, () => Heard(client, EventKind.WantsToken, _ => true), "to be asked for a token");
        client.GiveToken(host.Admit(new JoinRequest { Slot = "red-1" }).Token);
        March(client, Frame);
    }

    public static void ReadTheScene(string build)
    {
        using var host = new Host(new HostOptions { Build = build, Flags = HostFlags.NoCommanders });
        using Client client = host.Join();
        Until(client, () => host.Step(), () => IsComplete(client), "the hero and the art");
        Expect(Api.LibraryVersion >= Api.Version, "a library as new as the binding");
        Map map = client.GetMap();
        Expect(map.Columns * map.CellSize == 160 && map.Walls.IsEmpty && client.GetGround().IsEmpty, "an open map");
        Expect(client.GetTeams().ToArray()[1].Strength == 61, "blue's strength");
        Expect(client.TryGetName("teams", 1, out Utf8Text name) && name.ToString() == "blue", "a team's name");
        Expect(!client.TryGetName("teams", 99, out _) && !client.TryGetFile("absent", out _), "what is absent");
        Expect(client.Translate("no.such.key").ToString() == "no.such.key", "a key as its own text");
        Expect(client.TryGetHero(out Hero hero) && client.TryGetAgent(hero.Agent, out _), "a hero");
        Expect(client.GetCell("units", hero.Unit, "health").ToArray()[0] == hero.Health, "the hero's full health");
        Pick pick = client.PickRay(new Float3(hero.Position.X, hero.Position.Y, 20), new Float3(0, 0, -1));
        Expect(pick.HitsGround && pick.Instance.Agent == hero.Agent, "a ray to meet the hero");
        client.Draw(Overhead());
        Expect(client.PickBox(new Float2(-1, -1), new Float2(0, 1)).Length == 61, "red in the western half");
        Expect(client.GetAgents(DetailLevel.Sprite).Length == Agents, "every agent");

        uint index = client.GetBatches().ToArray()[0].Figure;
        Figure figure = client.GetFigure(index);
        Expect(figure.Indices(DetailLevel.Near).ToArray().Max() < figure.Vertices.Length, "indices within the mesh");
        Expect(figure.Name.Length > 0 && client.GetFigureClips(index).Length > 0, "a figure's name and clips");
    }

    public static void ThrowErrors(string build)
    {
        Refused(Status.ErrorIo, "no such file", () => new Host(new HostOptions { Build = build + "/absent" }));
        Refused(Status.ErrorNull, "token", () => new Client(new ClientOptions()));
        using var throwing = new Client(new ClientOptions { Token = _ => throw new FormatException() });
        Throws<FormatException>(throwing.Poll);
        Expect(throwing.GetStanding().State == ClientState.Failed, "a client with no token to fail");

        using var late = new Client(new ClientOptions { Flags = ClientFlags.TokenLater });
        Refused(Status.ErrorWrongOrder, "", () => late.GetSquads());
        Throws<ArgumentException>(() => late.GiveToken(new byte[3]));
        late.RefuseToken("banned");
        Expect(late.GetStanding().Error.ToString().Contains("banned"), "the reason");

        var host = new Host(new HostOptions { Build = build });
        using Client client = host.Join(new JoinRequest { Slot = "red-1" });
        Refused(Status.ErrorFull, "red-1", () => host.Join(new JoinRequest { Slot = "red-1" }));
        Until(client, () => host.Step(), () => Drawn(client) > 0, "a picture");
        Refused(Status.ErrorArgument, "dance", () => client.Order("dance"));
        Refused(Status.ErrorArgument, "nothing", () => client.TryGetColumn("nothing", 0, out _));
        Throws<ArgumentOutOfRangeException>(() => default(Hero).Skill(6));
        host.Dispose();
        host.Dispose();
        Throws<ObjectDisposedException>(() => host.Step());
        client.Poll();
    }

    public static void AllocateNothing(string build)
    {
        using var host = new Host(new HostOptions
        {
            Build = build,
            Flags = HostFlags.NoCommanders,
            ParallelFor = jobs => { for (int i = 0; i < jobs.Count; ++i) jobs.Run(i); },
        });
        using Client client = host.Join();
        Until(client, () => host.Step(), () => IsComplete(client), "the hero and the art");
        var hold = new[] { ("squad", 0.0) };
        long AllocatedIn(int frames)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < frames; ++i)
            {
                host.Run(1 / 60.0);
                if (i % 30 == 0) client.Order("hold", hold, null);
                Expect(PlayFrame(client) == Agents, "every agent in each frame");
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Expect(AllocatedIn(60) > 0, "the first frames to grow the lists, which shows that the counter works");
        long steady = AllocatedIn(600);
        Expect(steady == 0, $"no allocation, not {steady} bytes");
    }

    // All that a game might call in a frame. Returns how many agents it drew.
    static int PlayFrame(Client client)
    {
        client.Poll();
        client.Look(new Float2(80, 30), 200);
        client.Steer(new HeroInput { Aim = new Float2(1, 0), FaceAim = true });
        client.Draw(Overhead());
        _ = (client.GetStanding(), client.GetMatch(), client.GetHeight(default), client.Translate("unit.archer").Length);
        _ = client.TryGetHero(out Hero hero) && client.TryGetAgent(hero.Agent, out _);
        _ = client.GetEvents().Length + client.GetSquads().Length + client.GetBanners().Length + client.GetTeams().Length
            + client.GetPlayers().Length + client.GetResources().Length + client.GetActions().Length
            + client.GetBuffs().Length + client.GetProjectiles().Length + client.GetGates().Length
            + client.GetStructures().Length + client.GetCues().Length + client.GetPortraits().Length
            + client.GetMarkers().Length + client.GetAssets().Length + client.GetAgents(DetailLevel.Sprite).Length
            + client.PreviewSkill(1, new Float2(5, 0)).Length + client.GetCell("units", 0, "health").Length
            + client.PickBox(new Float2(-1, -1), new Float2(1, 1)).Length;
        int drawn = 0;
        for (ReadOnlySpan<Batch> rest = client.GetBatches(); !rest.IsEmpty; rest = rest.Slice(1))
            drawn += MemoryMarshal.GetReference(rest).Instances.Length;
        return drawn;
    }

    // Looks straight down on the whole map.
    static Lens Overhead()
    {
        var lens = new Lens { Eye = new Float3(80, 30, 50), NearDistance = 10, MiddleDistance = 60 };
        lens.SetViewProjection(stackalloc float[] { 1 / 80f, 0, 0, 0, 0, 1 / 30f, 0, 0, 0, 0, -0.01f, 0, -1, -1, 0.5f, 1 });
        return lens;
    }

    // Orders a squad ten metres north, and watches it get there.
    static void March(Client client, Action wait)
    {
        Until(client, wait, () => Drawn(client) == Agents && client.GetSquads().Length == 2, "the armies");
        Squad squad = client.GetSquads().ToArray().Single(one => !one.IsHero);
        uint team = client.GetStanding().Team;
        float Northing()
        {
            client.Draw();
            return client.GetBatches().ToArray().SelectMany(batch => batch.Instances.ToArray())
                .Where(one => one.Team == team && one.Squad == squad.Id).Average(one => one.Position.Y);
        }
        Expect(Math.Abs(Northing() - 30) < 1, "the squad at its start");
        client.Order("move", ("squad", squad.Id), ("x", squad.Centre.X), ("y", 40));
        Until(client, wait, () => Math.Abs(Northing() - 40) < 1, "the squad to arrive");
    }

    static int Drawn(Client client)
    {
        if (client.GetStanding().State != ClientState.Playing) return 0;
        client.Draw();
        return client.GetBatches().ToArray().Sum(batch => (int)batch.Count);
    }

    static bool IsComplete(Client client) =>
        Drawn(client) == Agents && client.TryGetHero(out _) && client.GetStanding().ArtMissing == 0;

    static bool Heard(Client client, EventKind kind, Func<ClientEvent, bool> matches) =>
        client.GetEvents().ToArray().Any(one => one.Kind == kind && matches(one));

    static void Until(Client client, Action wait, Func<bool> holds, string what)
    {
        var watch = Stopwatch.StartNew();
        while (true)
        {
            wait();
            client.Poll();
            Standing standing = client.GetStanding();
            Expect(standing.State != ClientState.Failed && watch.Elapsed.TotalSeconds < 60, $"{what}; {standing.Error}");
            bool hasPlayed = standing.State == ClientState.Playing;
            if ((hasPlayed || Heard(client, EventKind.WantsToken, _ => true)) && holds()) return;
        }
    }
}
