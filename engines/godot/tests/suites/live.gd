extends Suite
## The live debugger, through its real client.

const GUARD := """blackboard { tired: bool  label: string  nap: timer  route: list<int, 4> }
	action Walk action Rest tree T { reactive selector { if tired { Rest }  Walk } }"""
const GUARD_REST := 3
const ERRAND := "action Fetch action Walk action Rest tree T { selector { Fetch  Walk  Rest } }"
const ERRAND_FETCH := 2
const ERRAND_WALK := 3

var _debugger := TreeherdDebugger.new()
var _viewer: Viewer


class Guard:
	extends Suite.Actor
	signal opened
	var tired := false
	var label := ""
	var nap := 0.0
	var route: Array[int] = []

	func fetch(run: TreeherdRun) -> bool:
		hold("fetch", run)
		await opened
		return true


func _init() -> void:
	_debugger.discoverable = false


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_debugger):
		_debugger.free()


func _watch() -> void:
	add_child(_debugger)
	_viewer = Viewer.new(_debugger.get_address())
	add_child(_viewer)
	await _viewer.until(func() -> bool: return not _viewer.status.is_empty())
	await frames(2)


func _add_ticking_crowd(text: String, bulk_actions: PackedStringArray = []) -> TreeherdCrowd:
	var crowd := add_crowd(compile(text), bulk_actions)
	crowd.tick_mode = TreeherdCrowd.TICK_PHYSICS
	return crowd


func test_it_listens_only_in_the_scene_tree() -> void:
	check(_debugger.get_address(), "")
	_debugger.listen = "somewhere"
	add_child(_debugger)
	check_error(["`listen`", "somewhere"])
	remove_child(_debugger)
	_debugger.listen = "127.0.0.1:0"
	add_child(_debugger)
	check(_debugger.get_address().begins_with("ws://127.0.0.1:"), true)
	var second := TreeherdDebugger.new()
	second.discoverable = false
	add_child(second)
	check_error(["another `TreeherdDebugger`"])
	remove_child(_debugger)
	check([_debugger.get_address(), second.get_address()], ["", ""])


func test_a_step_is_one_tick_of_every_crowd() -> void:
	var guard := Guard.new()
	var ticks: Array[int] = [0, 0]
	var crowds: Array[TreeherdCrowd] = [_add_ticking_crowd(GUARD), add_crowd(compile(GUARD))]
	crowds[1].tick_mode = TreeherdCrowd.TICK_IDLE
	for index in 2:
		crowds[index].ticked.connect(func(_delta: float) -> void: ticks[index] += 1)
	add_agent(guard, crowds[0])
	await _watch()
	guard.runs[0].suspended.connect(func() -> void: guard.calls.append("suspend"))
	for pauses_scene: bool in [true, false]:
		_debugger.pauses_scene = pauses_scene
		await _viewer.order("Pause")
		ticks.fill(0)
		for steps: int in [1, 2]:
			check([_debugger.is_paused(), get_tree().paused], [true, pauses_scene])
			await _viewer.order("Step")
			check(ticks, [steps, steps])
		await _viewer.order("Resume")
		check([get_tree().paused, ticks[0] > 3, ticks[1] > 3], [false, true, true])
	check(guard.calls, ["walk"])


func test_only_the_viewers_own_pause_ends_with_it() -> void:
	var changes: Array[bool] = []
	_debugger.pause_changed.connect(func(is_paused: bool) -> void: changes.append(is_paused))
	add_agent(Guard.new(), _add_ticking_crowd(GUARD))
	await _watch()
	get_tree().paused = true
	await _viewer.order("Pause")
	await _viewer.order("Resume")
	check(get_tree().paused, true)
	get_tree().paused = false
	await _viewer.order("Pause")
	remove_child(_debugger)
	await frames(2)
	check([get_tree().paused, changes], [false, [true, false, true, false]])


func test_a_breakpoint_outlasts_a_load_and_stops_the_next_tick() -> void:
	var guard := Guard.new()
	var crowd := add_crowd(compile(GUARD))
	var agent := add_agent(guard, crowd)
	var seen := []
	guard.name = "Guard"
	_debugger.breakpoint_hit.connect(
		func(actor: Node, of: TreeherdCrowd, id: int) -> void: seen.append([actor, of, id])
	)
	await _watch()
	await _viewer.break_at(GUARD_REST)
	check(crowd.load_state(crowd.save_state()), true)
	crowd.ticked.connect(func(_delta: float) -> void: seen.append("tick"))
	guard.tired = true
	tick(crowd, 3)
	check([seen, get_tree().paused], [["tick", [guard, crowd, agent.get_id()]], true])
	_viewer.free()
	while get_tree().paused:
		await get_tree().process_frame


func test_every_crowd_has_a_name_and_a_pick_turns_to_it() -> void:
	var guard := Guard.new()
	var agent := TreeherdAgent.new()
	agent.behavior = compile(GUARD)
	guard.add_child(agent)
	add_child(guard)
	var packed := add_crowd(compile(GUARD))
	var named := add_crowd(compile(GUARD))
	named.name = "Flock"
	packed.spawn(1)
	var bird := named.spawn(3)[2]
	await _watch()
	await _viewer.order({"Choose": "test.bt (2)"})
	check(_viewer.crowd_names(), ["test.bt", "test.bt (2)", "Flock"])
	_debugger.pick_agent(named, bird)
	await _viewer.until(func() -> bool: return _viewer.status["chosen"] == "Flock")
	check(_viewer.status["watched"], [2.0])
	_debugger.pick(guard)
	await _viewer.until(func() -> bool: return _viewer.status["chosen"] == "test.bt")
	check(_viewer.status["watched"], [0.0])
	_debugger.pick(self)
	check_error(["is no agent"])


func test_a_forced_run_ends_once() -> void:
	var guard := Guard.new()
	var crowd := _add_ticking_crowd(ERRAND)
	add_agent(guard, crowd)
	await _watch()
	await _viewer.force(ERRAND_FETCH, false)
	guard.opened.emit()
	await frames(3)
	check([guard.calls, guard.runs[0].is_aborted()], [["fetch", "abort fetch", "walk"], true])


func test_a_forced_bulk_run_is_listed_as_aborted_once() -> void:
	var crowd := _add_ticking_crowd(ERRAND, ["Fetch", "Walk", "Rest"])
	var aborts: Array[int] = [0]
	crowd.ticked.connect(func(_delta: float) -> void: aborts[0] += crowd.get_aborted("Walk").size())
	crowd.spawn(1)
	await _watch()
	await _viewer.force(ERRAND_FETCH, false)
	await _viewer.force(ERRAND_WALK, false)
	check([aborts[0], crowd.get_running("Walk").size()], [1, 0])
	check(crowd.get_running("Rest").size(), 1)


func test_a_written_key_reaches_its_property_also_after_a_reload() -> void:
	var guard := Guard.new()
	var crowd := _add_ticking_crowd(GUARD)
	add_agent(guard, crowd)
	await _watch()
	await _viewer.order("Pause")
	var revision: float = _viewer.status["revision"]
	crowd.behavior = compile("blackboard { laps: int }" + GUARD)
	await _viewer.until(func() -> bool: return _viewer.status["revision"] != revision)
	guard.label = "the game's"
	await _viewer.write("label", [{"String": "Ada"}])
	await _viewer.write("tired", [{"Bool": true}])
	await _viewer.write("nap", [{"Duration": 60_000_000_000}])
	await _viewer.write("route", [{"Int": 3}, {"Int": 4}])
	check([guard.label, guard.tired, guard.nap, guard.route], ["Ada", true, 60.0, [3, 4]])
	await _viewer.order("Resume")
	check([guard.label, guard.nap > 1 and guard.nap < 60], ["Ada", true])
	check([guard.calls, _viewer.crowd_names()], [["walk", "abort walk", "rest"], ["test.bt"]])
