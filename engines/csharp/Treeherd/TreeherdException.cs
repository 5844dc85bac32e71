using System;
using Treeherd.Interop;

namespace Treeherd
{
    /// <summary>A call was refused. The message names the cause.</summary>
    public sealed class TreeherdException : Exception
    {
        /// <summary>Makes an exception.</summary>
        public TreeherdException(ErrorCode code, string message) : base(message) => Code = code;

        /// <summary>What kind of failure it is.</summary>
        public ErrorCode Code { get; }

        internal static void Check(ErrorCode code)
        {
            if (code != ErrorCode.Ok) Throw(code);
        }

        private static void Throw(ErrorCode code) =>
            throw new TreeherdException(code, Utf8.Read(Native.treeherd_last_error()));
    }

    /// <summary>The kinds of failure. A later release may add more.</summary>
    public enum ErrorCode : uint
    {
        /// <summary>No failure.</summary>
        Ok,
        /// <summary>An id or a key is <c>default</c>.</summary>
        Null,
        /// <summary>An id names something that is gone, or that belongs elsewhere.</summary>
        Stale,
        /// <summary>A value is not of the declared type.</summary>
        WrongType,
        /// <summary>The program declares nothing of that sort by that name.</summary>
        UnknownName,
        /// <summary>A number is out of range, or a count is wrong.</summary>
        Invalid,
        /// <summary>The span for the answer is too short.</summary>
        TooSmall,
        /// <summary>The call is not allowed inside this callback.</summary>
        InCallback,
        /// <summary>The object is in use by a call that has not returned.</summary>
        Busy,
        /// <summary>The bytes are not a sound compiled tree or save, or are of a later format.</summary>
        BadData,
        /// <summary>A save, a snapshot, a program or a tree does not fit what it was given to.</summary>
        Mismatch,
        /// <summary>There is no room for more strings, agents, groups, nodes or objects.</summary>
        Full,
        /// <summary>The host does not serve something that the tree needs, or gave a senseless answer.</summary>
        BadAnswer,
        /// <summary>A bug in Treeherd. What the call was changing can now only be disposed of.</summary>
        Internal,
        /// <summary>A tree read an item that its list does not have. The frame has run for the other agents.</summary>
        NoSuchItem,
        /// <summary>A list key was given more items than it has room for.</summary>
        TooManyItems,
        /// <summary>The native library was built without the compiler.</summary>
        NoCompiler,
        /// <summary>The native library was built without the live debugger.</summary>
        NoDebugger,
        /// <summary>The system refused the debugger its port.</summary>
        CannotListen,
    }
}
