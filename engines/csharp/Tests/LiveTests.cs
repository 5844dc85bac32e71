using static Treeherd.Tests.Helpers;

namespace Treeherd.Tests
{
    /// <summary>The debugger's entry. The native library's tests have a client drive it.</summary>
    internal static class LiveTests
    {
        [Test]
        public static void AGameWithNoViewerRunsOn()
        {
            using TreeProgram program = Compile("action Walk tree T { Walk }");
            using var crowd = new Crowd(program);
            AgentId agent = crowd.Spawn();
            Refused(ErrorCode.Invalid, "no debugger is running", () => _ = Live.Address);
            Refused(ErrorCode.Invalid, "`здесь` is not an IP address", () => Live.Start(listen: "здесь"));

            Live.Start("Tests", isDiscoverable: false);
            Contains(Live.Address, "ws://127.0.0.1:");
            Live.Pick(crowd, "walkers", agent);
            LiveUpdate update = Live.Update(crowd, "walkers");
            Equal((true, default(AgentId), 0), (update.ShouldTick, update.Hit, update.Forced.Length));
            crowd.Despawn(agent);
            Refused(ErrorCode.Stale, "agent", () => Live.Pick(crowd, "walkers", agent));
            Live.Stop();
            Refused(ErrorCode.Invalid, "no debugger is running", () => _ = Live.Address);
        }
    }
}
