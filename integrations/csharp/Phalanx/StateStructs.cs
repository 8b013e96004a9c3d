// What a client or a host knows, laid out as in phalanx/client.h, which says what each member means.

using System;

#pragma warning disable CS0169, CS0649 // The library fills the fields.

namespace Phalanx
{
    public struct Standing
    {
        internal uint Size;
        public ClientState State;
        public Utf8Text Error;
        public Bool32 Lockstep;
        public uint Slot, Team, Winner, Tick, TickRate, ArtMissing;
        public float RoundTrip;
        public ulong BytesReceived, HashesChecked, Desyncs, Corrections;
        public Phase Phase;
        public uint LastOrder, Packs, PacksDone;
    }

    public struct HostStanding
    {
        internal uint Size;
        public Phase Phase;
        public Utf8Text Error;
        public ulong Hash;
        public uint Tick, Winner, Clients, Port;
    }

    public struct ReplayStanding
    {
        internal uint Size;
        public float Speed;
        public ulong Hash;
        public uint FirstTick, LastTick;
    }

    public struct HeroInput
    {
        internal uint Size;
        public Buttons Buttons;
        public Float2 Direction, Aim;
        public Bool32 FaceAim;
    }

    public struct PathPoint
    {
        public Float3 Position;
        public float Seconds;
    }

    public struct Player
    {
        public Utf8Text Name;
        public uint Slot, Team;
        public Bool32 Ready, Connected;
    }

    public unsafe struct ClientEvent
    {
        public Utf8Text Name, Text;
        double* values;
        uint valueCount;
        public EventKind Kind;
        public uint Tick, Agent;
        public Float3 Position;
        uint reserved;

        public readonly ReadOnlySpan<double> Values => Spans.Of(values, valueCount);
    }

    public struct Match
    {
        internal uint Size;
        public Ending Ending;
        public float SecondsLeft, RespawnSeconds;
    }

    public struct Team
    {
        public Rgb Colour;
        public uint Strength, Alive, Kills, Losses, Damage;
    }

    public unsafe struct Map
    {
        internal uint Size;
        public uint Version, Columns, Rows;
        byte* walls;
        float* heights;
        public float CellSize, WallHeight;

        public readonly ReadOnlySpan<byte> Walls => Spans.Of(walls, (long)Columns * Rows);
        public readonly ReadOnlySpan<float> Heights => Spans.Of(heights, (long)Columns * Rows);
    }

    public struct Squad
    {
        public uint Id, Unit, Alive;
        public Bool32 IsHero, Fighting;
        public Float2 Centre;
        public uint Morale;
        public Bool32 Routing;
        public OrderKind Order;
        public Stance Stance;
        public float Facing;
        public Formation Formation;
        public Float2 Destination;
    }

    public struct Banner
    {
        public uint Id, Squad, Team, Unit, Count, Morale;
        public Bool32 Routing;
        public OrderKind Order;
        public Stance Stance;
        public float Facing;
        public Float2 Centre;
    }

    public unsafe struct Hero
    {
        internal uint Size;
        public uint Agent, Unit;
        public Bool32 Steered;
        public Float3 Position;
        public float Yaw, Health, Resource;
        fixed uint skills[6];
        fixed float cooldowns[6];

        public readonly uint Skill(int index) => skills[Bounds.Check(index, 6)];
        public readonly float Cooldown(int index) => cooldowns[Bounds.Check(index, 6)];
    }

    public unsafe struct ActionState
    {
        public Utf8Text Refusal;
        public uint Action, Pending, Done;
        public float Cooldown, SecondsLeft;
        uint reserved;
        fixed uint price[8];

        public readonly uint Price(int resource) => price[Bounds.Check(resource, 8)];
    }

    public struct Buff
    {
        public uint Id, Stacks;
        public float SecondsLeft;
    }
}
