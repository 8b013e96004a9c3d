// Drawing. After each poll, call Draw before the others.

using System;

namespace Phalanx
{
    public unsafe partial class Client
    {
        ListBuffer<Batch> batches;
        ListBuffer<Projectile> projectiles;
        ListBuffer<Gate> gates;
        ListBuffer<Structure> structures;
        ListBuffer<Cue> cues;
        ListBuffer<Portrait> portraits;
        ListBuffer<Marker> markers;
        ListBuffer<Asset> assets;
        ListBuffer<Agent> agents;
        ListBuffer<Instance> picked;
        ListBuffer<FigureClip> clips;

        /// <summary>Works out the picture for this moment, with every agent far and none culled.</summary>
        public Frame Draw() => DrawThrough(null);

        public Frame Draw(Lens lens)
        {
            lens.Size = (uint)sizeof(Lens);
            return DrawThrough(&lens);
        }

        Frame DrawThrough(Lens* lens)
        {
            var frame = new Frame { Size = (uint)sizeof(Frame) };
            handle.Check(Native.phalanx_draw(handle, lens, &frame));
            return frame;
        }

        public ReadOnlySpan<Batch> GetBatches() =>
            batches.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_batches(c, list));

        public ReadOnlySpan<Projectile> GetProjectiles() =>
            projectiles.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_projectiles(c, list));

        public ReadOnlySpan<Gate> GetGates() =>
            gates.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_gates(c, list));

        public ReadOnlySpan<Structure> GetStructures() =>
            structures.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_structures(c, list));

        public ReadOnlySpan<Cue> GetCues() =>
            cues.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_cues(c, list));

        public ReadOnlySpan<Portrait> GetPortraits() =>
            portraits.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_portraits(c, list));

        public ReadOnlySpan<Marker> GetMarkers() =>
            markers.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_markers(c, list));

        public ReadOnlySpan<Asset> GetAssets() =>
            assets.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_assets(c, list));

        /// <summary>The agents drawn at a level or nearer, for an engine that animates its own meshes.</summary>
        public ReadOnlySpan<Agent> GetAgents(DetailLevel level) =>
            agents.Fill(handle, level, static (c, a, list) => Native.phalanx_get_agents(c, a, list));

        /// <summary>False if the last draw left it out.</summary>
        public bool TryGetAgent(uint id, out Agent agent)
        {
            agent = new Agent { Size = (uint)sizeof(Agent) };
            fixed (Agent* place = &agent) return handle.Found(Native.phalanx_get_agent(handle, id, place));
        }

        public Pick PickRay(Float3 origin, Float3 direction)
        {
            var pick = new Pick { Size = (uint)sizeof(Pick) };
            handle.Check(Native.phalanx_pick_ray(handle, &origin, &direction, &pick));
            return pick;
        }

        /// <summary>The corners run from -1 at the picture's left and bottom to 1 at its right and top.</summary>
        public ReadOnlySpan<Instance> PickBox(Float2 from, Float2 to) => picked.Fill(
            handle, (from, to), static (c, a, list) => Native.phalanx_pick_box(c, a.from.X, a.from.Y, a.to.X, a.to.Y, list));

        public Figure GetFigure(uint index)
        {
            var figure = new Figure { Size = (uint)sizeof(Figure) };
            handle.Check(Native.phalanx_get_figure(handle, index, &figure));
            return figure;
        }

        public ReadOnlySpan<FigureClip> GetFigureClips(uint index) =>
            clips.Fill(handle, index, static (c, a, list) => Native.phalanx_get_figure_clips(c, a, list));

        public void AssetLoaded(CueKind kind, string name) => handle.Check(Native.phalanx_asset_loaded(handle, kind, name));

        /// <summary>Gives the player back the camera, and votes to end the cutscene for everyone.</summary>
        public void Skip() => handle.Check(Native.phalanx_skip(handle));
    }
}
