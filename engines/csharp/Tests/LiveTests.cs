using System;
using System.Diagnostics;
using System.IO;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using static Treeherd.Tests.Helpers;

namespace Treeherd.Tests
{
    /// <summary>The debugger's entry, alone and with the <c>treeherd</c> that is on the path.</summary>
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

        [Test]
        public static void AViewerWritesForcesAndStopsTheGame()
        {
            using TreeProgram program = Compile(
                "blackboard { силы: int } action Walk action Rest tree T { selector { Walk  Rest } }");
            using var crowd = new Crowd(program);
            AgentId agent = crowd.Spawn();
            Live.Start("Tests", isDiscoverable: false);
            Live.Pick(crowd, "walkers", agent);
            using var viewer = new Viewer(crowd);
            viewer.Until(() => viewer.News.Contains("picked agent 0"));
            Each(Tick(crowd), "Start Walk");
            Ticket walk = crowd.Frame.Notices[0].Ticket;
            viewer.Until(() => viewer.News.Contains("\"ticks\":[1]"));

            LiveUpdate update = viewer.Ask("'do':'write','slot':0,'key':'силы','value':'7'");
            Equal((1, (agent, "силы")), (update.Written.Length, update.Written[0]));
            Equal(7, crowd.Get(agent, program.FindKey<int>("силы")));

            viewer.Ask("'do':'setBreakpoint','at':{'frame':'1','node':3},'on':'enters','slot':null,'test':''");
            update = viewer.Ask("'do':'force','slot':0,'at':{'frame':'1','node':2},'success':false");
            Equal((1, (walk, Outcome.Failure)), (update.Forced.Length, update.Forced[0]));
            Each(Tick(crowd), "Start Rest");
            update = Live.Update(crowd, "walkers");
            Equal((Pace.Pause, agent, 0), (update.Pace, update.Hit, update.Written.Length));
            Equal(Pace.Step, viewer.Ask("'do':'step'").Pace);
        }

        /// <summary><c>treeherd live</c>, asked as its page would. The crowd is updated meanwhile.</summary>
        private sealed class Viewer : IDisposable
        {
            private readonly Crowd crowd;
            private readonly Process command;
            private readonly Uri page;

            public Viewer(Crowd crowd)
            {
                this.crowd = crowd;
                command = Process.Start(new ProcessStartInfo("treeherd", $"live {Live.Address} --no-open")
                {
                    UseShellExecute = false,
                    RedirectStandardOutput = true,
                    RedirectStandardError = true,
                });
                page = new Uri(command.StandardOutput.ReadLine());
            }

            public string News => Exchange("GET /update?change=0&recording=0&held=false&", "");

            /// <summary>The update that a request has changed, if it has changed one.</summary>
            public LiveUpdate Ask(string fields)
            {
                Task<string> answer = Task.Run(() => Exchange("POST /request?", $"{{{fields}}}".Replace('\'', '"')));
                LiveUpdate update = Until(() => answer.IsCompleted);
                Contains(answer.Result, " 200 OK");
                return update;
            }

            /// <summary>Gives the last update with news. The limit only makes a hang a failure.</summary>
            public LiveUpdate Until(Func<bool> isDone)
            {
                LiveUpdate told = default;
                for (int turn = 0; !isDone(); turn++)
                {
                    Equal(true, turn < 60_000, "it never happened:");
                    LiveUpdate update = Live.Update(crowd, "walkers");
                    if (update.Pace == Pace.Step || update.Forced.Length + update.Written.Length > 0) told = update;
                    Thread.Sleep(1);
                }
                return told;
            }

            public void Dispose()
            {
                command.Kill();
                command.Dispose();
                Live.Stop();
            }

            private string Exchange(string line, string body)
            {
                using var client = new TcpClient(page.Host, page.Port);
                using var reader = new StreamReader(client.GetStream());
                string headers = $"Host: {page.Authority}\r\nContent-Length: {Encoding.UTF8.GetByteCount(body)}";
                string request = $"{line}{page.Query.TrimStart('?')} HTTP/1.1\r\n{headers}\r\n\r\n{body}";
                reader.BaseStream.Write(Encoding.UTF8.GetBytes(request));
                return reader.ReadToEnd();
            }
        }
    }
}
