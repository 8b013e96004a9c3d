// The structs of phalanx/client.h that only the binding fills or reads.

using System;

#pragma warning disable CS0169, CS0649

namespace Phalanx
{
    unsafe struct NativeList
    {
        public void* Items;
        public uint ItemSize, Capacity, Count;
    }

    struct NativeOptions
    {
        public uint Size;
        public ClientFlags Flags;
        public IntPtr User, Token, ParallelFor, Events, Language, CacheFolder;
        public float Patience;
        public uint MostTicks;
        public IntPtr Send, Receive, Clock, Log;
    }

    struct NativeArgument
    {
        public IntPtr Name;
        public double Value;
    }

    struct NativeHostOptions
    {
        public uint Size;
        public HostFlags Flags;
        public IntPtr User, Build, Scenario, Load;
        public ulong Seed;
        public IntPtr Record, Listen, PublicAddress, Send, ParallelFor, Log;
        public uint MinPlayers;
        uint reserved;
    }

    struct NativeJoin
    {
        public uint Size;
        public JoinFlags Flags;
        public IntPtr Name, Slot, Rejoin;
    }

    unsafe struct NativeGrant
    {
        public uint Size, Slot;
        public byte* Token;
        public Utf8Text Rejoin;
    }

    unsafe struct NativeReplay
    {
        public uint Size;
        uint reserved;
        public IntPtr Path;
        public byte* Bytes;
        public ulong ByteCount;
        public IntPtr Build;
    }
}
