// The small types that the interface's structs are made of.

using System;
using System.Runtime.InteropServices;
using System.Text;

#pragma warning disable CS0649 // The library fills the fields.

namespace Phalanx
{
    /// <summary>Metres east and north.</summary>
    public struct Float2
    {
        public float X, Y;

        public Float2(float x, float y) => (X, Y) = (x, y);
    }

    /// <summary>Metres east, north and up.</summary>
    public struct Float3
    {
        public float X, Y, Z;

        public Float3(float x, float y, float z) => (X, Y, Z) = (x, y, z);
    }

    public struct Rgb { public float R, G, B; }

    public struct Rgba { public float R, G, B, A; }

    /// <summary>A bool of four bytes, so that a struct that has one needs no marshalling.</summary>
    public readonly struct Bool32
    {
        readonly uint value;

        Bool32(bool flag) => value = flag ? 1u : 0u;

        public static implicit operator bool(Bool32 flag) => flag.value != 0;
        public static implicit operator Bool32(bool flag) => new Bool32(flag);
        public override string ToString() => (value != 0).ToString();
    }

    /// <summary>
    /// UTF-8 in the library's memory, which lasts until the next poll, draw or seek. Only
    /// <see cref="ToString"/> allocates.
    /// </summary>
    public readonly unsafe struct Utf8Text
    {
        readonly byte* start;

        internal Utf8Text(byte* start) => this.start = start;

        public int Length
        {
            get
            {
                int length = 0;
                while (start != null && start[length] != 0) ++length;
                return length;
            }
        }

        public ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>(start, Length);
        public override string ToString() => start == null ? "" : Encoding.UTF8.GetString(start, Length);
    }

    static class Bounds
    {
        /// <summary>An index into a fixed array, which C# does not check.</summary>
        public static int Check(int index, int length) =>
            (uint)index < (uint)length ? index : throw new ArgumentOutOfRangeException(nameof(index));
    }

    static class Spans
    {
        /// <summary>An array of the library's. It is empty where the pointer is null.</summary>
        public static unsafe ReadOnlySpan<T> Of<T>(T* items, long count) where T : unmanaged =>
            items == null ? default : new ReadOnlySpan<T>(items, checked((int)count));

        /// <summary>In place of indexing and pinning, which Roslyn cannot compile against Debian's Mono.</summary>
        public static ref T At<T>(ReadOnlySpan<T> span, int index = 0) => ref MemoryMarshal.GetReference(span.Slice(index));
    }
}
