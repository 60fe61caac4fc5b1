"""What Play and Agent say about moves and endings."""

from bellcab.game.episode import End, Route
from bellcab.game.match import Judgement
from bellcab.worlds.layout import Move
from bellcab.worlds.world import World
from bellcab_tui.session.playing import MatchFrame
from bellcab_tui.wording.narration import Status
from bellcab_tui.wording.numbers import brief, count, signed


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
    if route.end is End.TIME_OUT:
        return Status("Time-out", f" after {steps}", "bad")
    loop = route.loop
    states = ", ".join(map(str, loop[:4])) + (", …" if len(loop) > 4 else "")
    return Status("Stopped in a loop", f" (state{'s' if len(loop) > 1 else ''} {states})", "bad")


def describe_match(world: World, frame: MatchFrame) -> Status:
    yours = frame.yours
    if frame.reviewing is not None:
        move, judged = yours.moves[frame.reviewing], frame.judgements[frame.reviewing]
        lead = f"Review, move {frame.reviewing + 1} of {len(yours.moves)}"
        name = world.actions[move.action].name
        if not judged.cost:
            luck = " The rest was bad luck." if judged.luck < 0 else ""
            return Status(lead, f": {name} was a best move.{luck}", "good")
        better = " or ".join(world.actions[action].name for action in judged.best[:3])
        return Status(lead, f": {name} cost {brief(judged.cost, 3)}. Better was {better}.", "bad")
    if yours.end:
        lead, rest, tone = describe_end(world, yours)
        result = ("You lose.", "A tie!", "You win!")[frame.lead + 1]
        scores = f"{brief(yours.total)} against the agent's {brief(frame.agents_return)}"
        return Status(lead, f"{rest}: {scores}. {result}", tone)
    if not yours.moves:
        return Status(f"Your {world.words.episode}", f"{_task(world, yours.start)}. {_keys(world)}")
    judged = frame.judgements[-1]
    if judged.cost:
        lead, tone = f"Mistake, cost {brief(judged.cost, 3)}", "bad"
    else:
        lead, tone = "Best move, bad luck" if judged.luck < 0 else "Best move", "good"
    return Status(lead, f": {describe_move(world, yours.moves[-1])}.", tone)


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
    return Status(lead, f": state {move.state}, {describe_move(world, move)}.")


def _task(world: World, start: int) -> str:
    name = world.layout and world.layout.slice_name(world.layout.locate(start).slice)
    return f": {name}" if name else f" starts in state {start}"


def _keys(world: World) -> str:
    if world.layout is None:
        return "Up and down choose an action; enter takes it."
    others = "".join(f", {a.key} is {a.name}" for a in world.actions if a.key)
    return f"Arrows move{others}."
