class_name Viewer
extends Node
## Talks to a debugger through `client.rs`, which `TREEHERD_CLIENT` names.

const PATIENCE_MSEC := 10_000

## The game's latest status.
var status := {}
## Its other messages.
var news: Array[Dictionary] = []

var _pipe: FileAccess
var _pid: int
var _unread := ""


func _init(address: String) -> void:
	var process := OS.execute_with_pipe(OS.get_environment("TREEHERD_CLIENT"), [address], false)
	_pipe = process["stdio"]
	_pid = process["pid"]
	process_mode = PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	_unread += _pipe.get_buffer(4096).get_string_from_utf8()
	var lines := Array(_unread.split("\n"))
	_unread = lines.pop_back()
	for line: String in lines:
		var message: Dictionary = JSON.parse_string(line)
		if "Status" in message:
			status = message["Status"]
		else:
			news.append(message)


func _exit_tree() -> void:
	OS.kill(_pid)


func until(is_done: Callable) -> void:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not is_done.call():
		if Time.get_ticks_msec() > deadline:
			push_error("check: the viewer has hung at %s" % status)
			return
		OS.delay_msec(1)
		await get_tree().process_frame


## Has the game carry out `command`, and then run a few frames.
func order(command: Variant) -> void:
	news.clear()
	_pipe.store_line(JSON.stringify(command))
	var is_answer := func(message: Dictionary) -> bool: return "Answer" in message
	await until(func() -> bool: return news.any(is_answer))
	if "Err" in str(news):
		push_error("check: %s was refused: %s" % [command, news])
	for _each in 4:
		await get_tree().physics_frame


func request(what: Dictionary) -> void:
	var revision: float = status["revision"]
	await order({"For": [int(revision), what]})


func write(key: String, values: Array) -> void:
	await request({"Write": {"agent": {"slot": 0}, "key": key, "values": values}})


func force(node: int, success: bool) -> void:
	await request({"Force": {"agent": {"slot": 0}, "node": node, "success": success}})


func break_at(node: int) -> void:
	await request({"SetBreakpoint": [0, {"node": node, "on": "Enter"}]})


func crowd_names() -> Array:
	var crowds: Array = status["crowds"]
	return crowds.map(func(crowd: Dictionary) -> String: return crowd["name"])
