using System;
using Treeherd.Interop;

namespace Treeherd
{
    /// <summary>The process's one debugger, for <c>treeherd live</c>.</summary>
    /// <remarks>Without the editor's native library, it throws <see cref="ErrorCode.NoDebugger"/>.</remarks>
    public static unsafe class Live
    {
        /// <summary>The text to give <c>treeherd live</c>. It has the token in it.</summary>
        public static string Address => Utf8.Read(ListAddress);

        /// <summary>
        /// Shows a crowd under that name, and applies the viewer's commands to it. Call it for each crowd before each
        /// frame, also while paused. It starts the debugger if none is running, and never waits for the viewer.
        /// </summary>
        public static LiveUpdate Update(Crowd crowd, string name) => crowd.UpdateLive(name);

        /// <summary>Has the viewer show an agent, as after a click on it.</summary>
        public static void Pick(Crowd crowd, string name, AgentId agent) =>
            crowd.Owner.Check(Native.treeherd_live_pick(crowd.Owner.Id, Utf8.Name(name), agent));

        /// <summary>Starts the debugger with settings of the game's own, after stopping any that is running.</summary>
        /// <param name="name">What the viewer calls the game; by default, the executable's name.</param>
        /// <param name="listen">An IP address and a port; by default, any free port of 127.0.0.1.</param>
        /// <param name="isDiscoverable">Whether a bare <c>treeherd live</c> finds the game.</param>
        public static void Start(string? name = null, string? listen = null, bool isDiscoverable = true)
        {
            fixed (byte* nameText = name is null ? null : Utf8.Name(name))
            fixed (byte* listenText = listen is null ? null : Utf8.Name(listen))
            {
                Raw.LiveOptions options = Raw.Sized<Raw.LiveOptions>();
                (options.Name, options.Listen) = ((IntPtr)nameText, (IntPtr)listenText);
                options.Unlisted = isDiscoverable ? 0u : 1;
                TreeherdException.Check(Native.treeherd_live_start(options));
            }
        }

        /// <summary>Stops the debugger, if one is running.</summary>
        public static void Stop() => TreeherdException.Check(Native.treeherd_live_stop());

        private static int ListAddress(Span<byte> address)
        {
            fixed (byte* first = address)
            {
                TreeherdException.Check(Native.treeherd_live_address(first, (nuint)address.Length, out nuint count));
                return (int)count;
            }
        }
    }

    /// <summary>What the viewer asks of the game's next frame. The game is free to ignore it.</summary>
    public enum Pace : uint
    {
        /// <summary>To run it, as usual.</summary>
        Run,
        /// <summary>To run it, though the game is paused.</summary>
        Step,
        /// <summary>Not to run it, but to go on calling <see cref="Live.Update"/>.</summary>
        Pause,
    }

    /// <summary>What the debugger tells the game.</summary>
    public readonly struct LiveUpdate
    {
        private readonly (Ticket, Outcome)[]? forced;
        private readonly (AgentId, string)[]? written;

        internal unsafe LiveUpdate(in Raw.LiveUpdate raw)
        {
            (Pace, Hit) = (raw.Pace, raw.Hit);
            Result[] results = Raw.Span(raw.Forced, raw.ForcedCount).ToArray();
            forced = results.Length == 0 ? null : Array.ConvertAll(results, it => (it.Ticket, (Outcome)it.Status));
            Raw.WrittenKey[] keys = Raw.Span(raw.Written, raw.WrittenCount).ToArray();
            written = keys.Length == 0 ? null : Array.ConvertAll(keys, it => (it.Agent, Utf8.Read(it.Name)));
        }

        /// <summary>What the viewer asks of the next frame.</summary>
        public Pace Pace { get; }

        /// <summary>Whether the viewer would have the next frame run.</summary>
        public bool ShouldTick => Pace != Pace.Pause;

        /// <summary>The agent that has just hit a breakpoint, or <c>default</c>.</summary>
        public AgentId Hit { get; }

        /// <summary>The actions that the viewer has just ended. No abort follows, so stop the game's side.</summary>
        public Span<(Ticket Ticket, Outcome Outcome)> Forced => forced;

        /// <summary>
        /// The keys that the viewer has just written, each with the agent that it named, which for a shared key is
        /// <c>default</c>. A game that keeps its own copy of one should read it again.
        /// </summary>
        public Span<(AgentId Agent, string Key)> Written => written;
    }
}
