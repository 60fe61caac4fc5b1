"""What Play and Agent say about moves and endings."""

from bellcab.exact.optimum import Optimum
from bellcab.game.episode import End, Route
from bellcab.game.match import Judgement
from bellcab.showing.numbers import brief, count, signed
from bellcab.worlds.layout import Move
from bellcab.worlds.world import World
from bellcab_tui.session.playing import MatchFrame
from bellcab_tui.wording.narration import Status


def verdict_on(judged: Judgement) -> str:
    if judged.cost:
        return f"cost {brief(judged.cost, 3)}"
    return "bad luck" if judged.luck < 0 else "best"


def describe_move(world: World, move: Move) -> str:
    why = world.remark(move) or _off_course(world, move)
    what = f"{world.actions[move.action].name}, reward {signed(move.reward)}"
    return f"{what} ({why})" if why else what


def _off_course(world: World, move: Move) -> str:
    heading, layout = world.actions[move.action].heading, world.layout
    if heading is None or layout is None:
        return ""
    here, there = layout.locate(move.state), layout.locate(move.next_state)
    went = (there.row - here.row, there.column - here.column)
    if world.missed(move):
        ways = (action.name for action in world.actions if action.heading == went)
        return f"slipped {next(ways, 'into a wall')}"
    return "blocked" if went == (0, 0) else ""


def describe_end(world: World, route: Route) -> Status:
    steps = count(len(route.moves), "step")
    if route.end is End.SUCCESS:
        return Status(world.words.success, f" in {steps}", "good")
    if route.end is End.FAILURE:
        return Status(world.words.failure, f" after {steps}", "bad")
    if world.model.continuing:
        return Status(f"{brief(route.total / len(route.moves), 3)} a step", f" over {steps}")
    if route.end is End.TIME_OUT:
        return Status("Time-out", f" after {steps}", "bad")
    loop = route.loop
    states = ", ".join(map(str, loop[:4])) + (", …" if len(loop) > 4 else "")
    return Status("Stopped in a loop", f" (state{'s' if len(loop) > 1 else ''} {states})", "bad")


def describe_match(world: World, frame: MatchFrame) -> Status:
    yours = frame.yours
    if frame.reviewing is not None:
        move, judged = yours.moves[frame.reviewing], frame.verdict.judgements[frame.reviewing]
        lead = f"Review, move {frame.reviewing + 1} of {len(yours.moves)}"
        name = world.actions[move.action].name
        if not judged.cost:
            luck = " The rest was bad luck." if judged.luck < 0 else ""
            return Status(lead, f": {name} was a best move.{luck}", "good")
        better = " or ".join(world.actions[action].name for action in judged.best[:3])
        return Status(lead, f": {name} cost {brief(judged.cost, 3)}. Better was {better}.", "bad")
    if yours.end:
        lead, rest, tone = describe_end(world, yours)
        scores = f"{brief(yours.total)} against the agent's {brief(frame.agents_return)}"
        return Status(lead, f"{rest}: {scores}. {result_of(frame)}", tone)
    if not yours.moves:
        return Status(f"Your {world.words.episode}", f"{_task(world, yours.start)}. {_keys(world)}")
    judged = frame.verdict.judgements[-1]
    if judged.cost:
        lead, tone = f"Mistake, cost {brief(judged.cost, 3)}", "bad"
    else:
        lead, tone = "Best move, bad luck" if judged.luck < 0 else "Best move", "good"
    return Status(lead, f": {describe_move(world, yours.moves[-1])}.", tone)


def result_of(frame: MatchFrame) -> str:
    yours, lead = frame.verdict, frame.verdict.lead_over(frame.agents_verdict)
    faults = count(yours.mistakes, "mistake") if yours.mistakes or yours.perfect else "you stalled"
    if frame.practice:
        return f"Practice: {faults}."
    if yours.perfect:
        return "Perfect!" + " You win!" * (lead > 0)
    return f"{('You lose', 'A draw', 'You win')[lead + 1]}: {faults}."


def worst_move(world: World, frame: MatchFrame) -> str:
    """Which it was, and what was wrong with it."""
    number = frame.verdict.worst
    move, judged = frame.yours.moves[number], frame.verdict.judgements[number]
    name, better = (world.actions[action].name for action in (move.action, judged.best[0]))
    why = _why(world, frame.optimum, move, judged.best[0])
    return (
        f"Worst: move {number + 1}, {name}, cost {brief(judged.cost, 3)}. {why}; {better} was best."
    )


def _why(world: World, optimum: Optimum, move: Move, best: int) -> str:
    model, state = world.model, move.state
    losing = (model.ending - model.winning)[[move.action, best], state]
    if losing[0] > losing[1] + 1e-9:
        return f"It had a {losing[0]:.0%} risk of a bad end"
    rewards = model.rewards[[move.action, best], state]
    if rewards[1] - rewards[0] > optimum.costs[move.action, state] / 2:
        remark = f" ({world.remark(move)})" * bool(world.remark(move))
        return f"It pays {brief(rewards[0], 3)}, not {brief(rewards[1], 3)}{remark}"
    if all(o.next_state == state for o in model.outcomes(state, move.action) if o.probability):
        return "It goes nowhere"
    return "It leads the longer way" if model.deterministic else "It leads to worse places"


def describe_luck(luck: float) -> str:
    if abs(luck) < 1e-12:
        return "Luck made no difference."
    return f"Luck {'helped' if luck > 0 else 'hurt'} you, by {brief(abs(luck), 3)}."


def describe_episode(world: World, route: Route, running: bool) -> Status:
    if route.end:
        lead, rest, tone = describe_end(world, route)
        outcome = "it can never finish" if route.end is End.LOOP else f"return {brief(route.total)}"
        return Status(lead, f"{rest}: {outcome}.", tone)
    if not route.moves:
        rest = f"{_task(world, route.start)}.{'' if running else ' Paused: space runs.'}"
        return Status(f"A new {world.words.episode}", rest)
    move = route.moves[-1]
    lead = f"{'Step' if running else 'Paused at step'} {len(route.moves)}"
    where = world.describe(move.state) * (not world.has_map) or f"state {move.state}"
    return Status(lead, f": {where}, {describe_move(world, move)}.")


def _task(world: World, start: int) -> str:
    name = world.layout and world.layout.slice_name(world.layout.locate(start).slice)
    name = name if world.has_map else world.describe(start)
    return f": {name}" if name else f" starts in state {start}"


def _keys(world: World) -> str:
    if not world.has_map:
        return "Up and down choose an action; enter takes it."
    others = "".join(f", {a.key} is {a.name}" for a in world.actions if a.key)
    return f"Arrows move{others}."
