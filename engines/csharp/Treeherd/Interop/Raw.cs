using System;

// The native library writes these fields, or leaves them zero.
#pragma warning disable CS0649

namespace Treeherd.Interop
{
    /// <summary>
    /// The structs of <c>treeherd.h</c> that have no public twin. <c>HeaderTests</c> holds each to its declaration.
    /// </summary>
    internal static unsafe class Raw
    {
        public struct Options
        {
            public uint Size;
            public Drive Drive;
            public ulong Seed;
            public uint ReportEnds, MaxStrings, Tag, Reserved;
        }

        public struct Census
        {
            public uint Size, Agents, Slots, BytesPerAgent;
        }

        public struct KeyInfo
        {
            public uint Size;
            public DataType Type;
            public KeyShape Shape;
            public uint Capacity;
        }

        public struct Param
        {
            public IntPtr Name;
            public DataType Type;
            public Passing Passing;
        }

        public struct NodeInfo
        {
            public uint Size, Parent, Line, Column;
            public IntPtr File, Keyword, Name, Label;
        }

        public struct Write
        {
            public AgentId Agent;
            public KeyId Key;
            public Value Value;
        }

        public struct RecordOptions
        {
            public uint Size, Frames;
            public ulong BytesPerAgent, FirstFrame;
            public uint CountCrowd, Reserved;
        }

        public struct Bytes
        {
            public byte* Data;
            public nuint Length;

            public readonly byte[] ToArray() => Span(Data, Length).ToArray();
        }

        public struct Report
        {
            public uint Size, IsLossless;
            public IntPtr Text;
            public AgentId* Agents;
            public nuint AgentCount;
        }

        public struct Call
        {
            public uint Size, Range;
            public ulong Crowd;
            public Ticket Ticket;
            public Ending Ending;
            public LeafId Leaf;
            public KeyId Property, Key;
            public long Elapsed;
            public Value* Args;
            public nuint ArgCount;
            public TreeId Tree;
        }

        public struct Host
        {
            public uint Size, MaxRanges;
            public IntPtr Context, Start, Update, Abort, Suspend, Resume, Instant, Condition;
            public IntPtr GetProperty, SetProperty, KeyChanged, RootEnded, RunRanges, TreeChanged;
        }

        public struct Frame
        {
            public uint Size, Reserved;
            public ulong Ticks, Visits, Starts, Waiting;
            public Notice* Notices;
            public nuint NoticeCount;
            public Value* Values;
            public nuint ValueCount;
            public KeyChange* KeyChanges;
            public nuint KeyChangeCount;
            public ulong Tests, Flips, DroppedEvents;
            public TreeChange* TreeChanges;
            public nuint TreeChangeCount;
        }

        public struct CompileOptions
        {
            public uint Size, Strip, DenyWarnings, XmlVersion;
            public IntPtr Read, Context;
            public uint DiskFallback, Reserved;
            public IntPtr* IncludeFolders;
            public nuint IncludeFolderCount;
        }

        public struct Location
        {
            public IntPtr File;
            public uint Line, Column, EndLine, EndColumn;
        }

        public struct Related
        {
            public IntPtr Message;
            public Location Location;
        }

        public struct Diagnostic
        {
            public Severity Severity;
            public IntPtr Code, Message, Help;
            public Location Location;
            public Related* Related;
            public nuint RelatedCount;
        }

        public struct Compiled
        {
            public uint Size, Reserved;
            public ulong Compilation;
            public Bytes Bytes;
            public Diagnostic* Diagnostics;
            public nuint DiagnosticCount;
            public IntPtr* Files;
            public nuint FileCount;
            public IntPtr Text;
            public nuint TextLength;
        }

        public struct WrittenKey
        {
            public AgentId Agent;
            public IntPtr Name;
        }

        public struct LiveUpdate
        {
            public uint Size;
            public Pace Pace;
            public AgentId Hit;
            public Result* Forced;
            public nuint ForcedCount;
            public WrittenKey* Written;
            public nuint WrittenCount;
        }

        public struct LiveOptions
        {
            public uint Size, Unlisted;
            public IntPtr Name, Listen;
        }

        /// <summary>A struct that begins with its size, all zero but for that.</summary>
        public static T Sized<T>() where T : unmanaged
        {
            T sized = default;
            *(uint*)&sized = (uint)sizeof(T);
            return sized;
        }

        /// <summary>An array that the native library lends. The span must not outlive the loan.</summary>
        public static ReadOnlySpan<T> Span<T>(T* first, nuint count) where T : unmanaged =>
            new(first, checked((int)count));
    }
}
