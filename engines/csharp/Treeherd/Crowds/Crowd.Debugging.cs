using System;
using Treeherd.Interop;

namespace Treeherd
{
    public sealed unsafe partial class Crowd
    {
        /// <summary>Begins a new recording, of the agents that are given to <see cref="RecordAgent"/>.</summary>
        public void StartRecording(RecordOptions? options = null) =>
            Check(Native.treeherd_start_recording(Id, (options ?? new()).ToRaw()));

        /// <summary>Records what happens in an agent's slot from now on. If need be, it begins a recording.</summary>
        public void RecordAgent(AgentId agent) => Check(Native.treeherd_record_agent(Id, agent));

        /// <summary>The frames so far, as a file for <c>treeherd why</c> and <c>treeherd view</c>.</summary>
        public byte[] Recording()
        {
            using var loan = new Loan(this);
            Check(Native.treeherd_recording(Id, out Raw.Bytes recording));
            return recording.ToArray();
        }

        /// <summary>Drops the recording, and has the crowd run at full speed again.</summary>
        public void StopRecording() => Check(Native.treeherd_stop_recording(Id));

        /// <summary>Lists where an agent stands with each node of its tree. A node comes before its children.</summary>
        public int NodeStates(AgentId agent, Span<NodeState> states)
        {
            fixed (NodeState* first = states)
            {
                Check(Native.treeherd_node_states(Id, agent, first, (nuint)states.Length, out nuint count));
                return (int)count;
            }
        }

        /// <summary>The same, as a new array.</summary>
        public NodeState[] NodeStates(AgentId agent) => Listing.All<NodeState>(states => NodeStates(agent, states));

        /// <summary>Describes the node of that number in a tree, by default the crowd's first.</summary>
        public NodeInfo DescribeNode(int node, TreeId? tree = null)
        {
            using var loan = new Loan(this);
            Raw.NodeInfo info = Raw.Sized<Raw.NodeInfo>();
            Check(tree is TreeId given
                ? Native.treeherd_tree_node_info(Id, given, (uint)node, ref info)
                : Native.treeherd_node_info(Id, (uint)node, ref info));
            return new NodeInfo(info);
        }

        internal LiveUpdate UpdateLive(string name)
        {
            using var loan = new Loan(this);
            Raw.LiveUpdate update = Raw.Sized<Raw.LiveUpdate>();
            Check(Native.treeherd_live_update(Id, Utf8.Name(name), ref update));
            return new LiveUpdate(update);
        }
    }
}
