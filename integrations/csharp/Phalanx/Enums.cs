// The constants of phalanx/client.h, which says what each means.

using System;

namespace Phalanx
{
    public static class Api
    {
        public const uint Version = 2;
        public const int TokenBytes = 2048;

        /// <summary>No agent, slot, team or row.</summary>
        public const uint None = 0xFFFFFFFF;

        /// <summary>The loaded library's version, which should be at least <see cref="Version"/>.</summary>
        public static uint LibraryVersion => Native.phalanx_api_version();
    }

    public enum Status
    {
        Ok = 0,
        ErrorNull = -1,
        ErrorSize = -2,
        ErrorShortBuffer = -3,
        ErrorWrongOrder = -4,
        ErrorArgument = -5,
        ErrorAbsent = -6,
        ErrorFull = -7,
        ErrorInternal = -8,
        ErrorIo = -9,
    }

    [Flags]
    public enum ClientFlags : uint { NoArt = 1, KeepBodies = 2, LoadsAssets = 4, TokenLater = 8 }

    [Flags]
    public enum HostFlags : uint { Replace = 1, WaitForReady = 2, NoCommanders = 4 }

    [Flags]
    public enum JoinFlags : uint { Lockstep = 1, Spectate = 2, Trusted = 4 }

    [Flags]
    public enum Buttons : uint
    {
        Jump = 1, Dash = 2, Skill1 = 4, Skill2 = 8, Skill3 = 16, Skill4 = 32, Skill5 = 64, Skill6 = 128,
    }

    [Flags]
    public enum InstanceFlags : byte { Translucent = 1, Hero = 2, Actor = 4 }

    [Flags]
    public enum StructureFlags : uint { Rising = 1, Open = 2 }

    public enum LogLevel : uint { Info, Warning }

    public enum ClientState : uint { Connecting, Loading, Playing, Finished, Failed }

    public enum Phase : uint { Lobby, Running, Paused, Ended }

    public enum Audience : uint { ToAll, ToTeam }

    public enum EventKind : uint { Battle, Refusal, Notice, Desync, Chat, Ping, WantsToken }

    public enum Ending : uint { None, LastTeam, NobodyLeft, TimeLimit, Script }

    public enum Formation : uint { Line, Column, Wedge, Loose }

    public enum OrderKind : uint { Unknown, Attack, Move, Hold, Stop, FallBack, Patrol }

    public enum Stance : uint { Aggressive, Defensive, HoldFire, Unknown = 255 }

    public enum DetailLevel : uint { Sprite, Far, Middle, Near }

    public enum CueKind : uint { Message, Objective, Blast, Effect, Sound, Video, Animation, HiddenPanel }
}
