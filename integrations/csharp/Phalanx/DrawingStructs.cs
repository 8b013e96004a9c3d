// What a client draws, laid out as in phalanx/client.h, which says what each member means.

using System;

#pragma warning disable CS0169, CS0649 // The library fills the fields.

namespace Phalanx
{
    public unsafe struct Lens
    {
        internal uint Size;
        fixed float viewProjection[16];
        public Float3 Eye;
        public float NearDistance, MiddleDistance, FarDistance;

        /// <summary>Takes 16 numbers, column after column. Until then nothing is culled.</summary>
        public void SetViewProjection(ReadOnlySpan<float> matrix)
        {
            if (matrix.Length != 16) throw new ArgumentException("a matrix has 16 numbers", nameof(matrix));
            for (int i = 0; i < 16; ++i) viewProjection[i] = Spans.At(matrix, i);
        }
    }

    public unsafe struct Frame
    {
        internal uint Size;
        public uint FigureCount;
        public double Seconds;
        public uint FiguresVersion, FogVersion;
        byte* fog;
        public uint FogColumns, FogRows;
        public float FogSquare;
        public Bool32 CanSkip;
        public Utf8Text Subtitle;
        public Float3 CameraFrom, CameraLook;
        public float CameraFov;
        public Rgba Fade;
        public float Rain, Snow, Mist, Darkness;
        public Float2 Wind;
        uint reserved;

        public readonly ReadOnlySpan<byte> Fog => Spans.Of(fog, (long)FogColumns * FogRows);
    }

    public unsafe struct Instance
    {
        public Float3 Position;
        fixed float frames[3];
        fixed byte weights[2];
        public byte Glow, Dissolve, Ice, Fire, Poison, Health;
        public ushort Yaw;
        public byte Team;
        public InstanceFlags Flags;
        public uint Agent;
        public ushort Squad, Unit;

        public readonly float Frame(int index) => frames[Bounds.Check(index, 3)];
        public readonly byte Weight(int index) => weights[Bounds.Check(index, 2)];
    }

    public unsafe struct Batch
    {
        Instance* instances;
        public uint Count, Figure;
        public DetailLevel Level;
        uint reserved;

        public readonly ReadOnlySpan<Instance> Instances => Spans.Of(instances, Count);
    }

    public unsafe struct Agent
    {
        internal uint Size;
        public DetailLevel Level;
        public Instance Instance;
        public Float2 Velocity;
        fixed uint clips[3];
        fixed float times[3];
        fixed float weights[3];

        public readonly uint Clip(int index) => clips[Bounds.Check(index, 3)];
        public readonly float Time(int index) => times[Bounds.Check(index, 3)];
        public readonly float Weight(int index) => weights[Bounds.Check(index, 3)];
    }

    public struct Pick
    {
        internal uint Size;
        public Bool32 HitsGround;
        public Float3 Ground;
        public Instance Instance;
    }

    public unsafe struct Vertex
    {
        fixed ushort uv[2];
        fixed byte colour[3];
        public byte Team, Textured, AlphaCutoff;
        fixed byte reserved[2];

        public readonly ushort Uv(int axis) => uv[Bounds.Check(axis, 2)];
        public readonly byte Colour(int channel) => colour[Bounds.Check(channel, 3)];
    }

    public unsafe struct Figure
    {
        internal uint Size;
        public uint VertexCount;
        Vertex* vertices;
        uint* indices;
        ushort* texels;
        byte* colours;
        public uint FrameCount, ColoursWidth, ColoursHeight;
        fixed uint firstIndex[4];
        fixed uint indexCount[4];
        public Float3 Low, Extent;
        public float Height;
        fixed float spriteFrames[12];
        public Utf8Text Name;
        public ulong Hash;

        public readonly ReadOnlySpan<Vertex> Vertices => Spans.Of(vertices, VertexCount);
        public readonly ReadOnlySpan<ushort> Texels => Spans.Of(texels, 4L * FrameCount * VertexCount);
        public readonly ReadOnlySpan<byte> Colours => Spans.Of(colours, 4L * ColoursWidth * ColoursHeight);
        public readonly float SpriteFrame(int index) => spriteFrames[Bounds.Check(index, 12)];

        public readonly ReadOnlySpan<uint> Indices(DetailLevel level)
        {
            int index = Bounds.Check((int)level, 4);
            return Spans.Of(indices + firstIndex[index], indexCount[index]);
        }
    }

    public struct FigureClip
    {
        public Utf8Text Name;
        public uint FirstFrame, FrameCount;
    }

    public struct Projectile
    {
        public uint Type;
        public Float3 Position, Velocity;
        uint reserved;
        public ulong Id;
    }

    public struct Gate
    {
        public Float2 From, To;
        public Bool32 Open;
    }

    public struct Structure
    {
        public uint Id, Type, Team;
        public StructureFlags Flags;
        public Float2 From, To;
        public float Height, Health;
    }

    public struct Cue
    {
        public Utf8Text Text;
        public double Began;
        public CueKind Kind;
        public Float3 Position;
        public float Radius;
        uint reserved;
        public ulong Id;
    }

    public struct Portrait
    {
        public Utf8Text Text;
        public double Began;
        public Instance Instance;
        public uint Figure;
        public Float3 CameraFrom, CameraLook;
        public float CameraFov;
        uint reserved;
    }

    public struct Marker
    {
        public uint Id;
        public Bool32 OnAgent;
        public Float3 Position;
    }

    public struct Asset
    {
        public Utf8Text Name;
        public CueKind Kind;
        uint reserved;
    }
}
