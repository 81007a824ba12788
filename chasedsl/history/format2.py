"""Logs of format 2 mark some secrets as public. Where an event could be one of those, it is marked as it is read."""

from msgspec.structs import replace

from chasedsl.history import events as e


class Secrets:
    """Takes the events in the order of the log. What is taken back is not forgotten, which only hides more."""

    def __init__(self) -> None:
        self._have_secrets: set[str | None] = set()
        self._public: set[str] = set()
        self._place: int | None = None
        self._out_of_sight: dict[str, int] = {}

    def marked(self, event: e.Event) -> e.Event:
        match event:
            case e.ValueSet() if event.seen_by != "gm":
                self._public.add(event.name)
            case e.ConditionGained() | e.ValueChanged() if event.seen_by == "gm":
                is_secret = isinstance(event, e.ConditionGained) or event.name in self._public
                self._have_secrets.update([event.actor] * is_secret)
            case e.PlaceOpened():
                self._place = event.place
            case e.FlowChanged(name="settled") | e.RoundStarted():
                self._place = None
            case e.ProgressShown() if event.course:
                self._out_of_sight = {
                    stop.label: stop.at for stop in event.course.stops if stop.label and not stop.public
                }
            case e.BlockEntered():
                return replace(event, secret=event.title in self._out_of_sight)
            case e.DiceRolled():
                is_veiled = event.veiled or event.actor in self._have_secrets
                return replace(event, veiled=is_veiled, blind=event.kind == "check", within=self._place)
            case e.TextSaid():
                far = (title for title in self._out_of_sight if event.voice == "remark" and f" {title}" in event.text)
                title = max(far, key=len, default="")
                less = title and f"location {self._out_of_sight[title]}".join(event.text.rsplit(title, 1))
                return replace(event, within=self._place, for_players=less)
        return event
