"""The Train menu."""

from collections.abc import Callable
from functools import partial

from perceptron_gui.ui.menus.context import Context, ExperimentName
from perceptron_gui.ui.widgets.actions import Command, Menu


def train_menu(context: Context) -> Menu:
    document, playback = context.session.document, context.session.playback
    beats = context.session.beats

    def move(
        name: str, title: str, hint: str, run: Callable[[], None], keys: str, icon: str = ""
    ) -> Command:
        return Command(name, title, hint, run, keys, icon, lambda: playback.obstacle)

    def switch(
        name: str, title: str, hint: str, on: object, off: object, keys: str = ""
    ) -> Command:
        def is_on() -> bool:
            return bool(getattr(document.project.run_settings, name) == on)

        def flip() -> None:
            document.change_settings(**{name: off if is_on() else on})

        return Command(name, title, hint, flip, keys, checked=is_on)

    return Menu(
        "&Train",
        [
            move(
                "play",
                "&Play or Pause",
                "Play or pause; at the epoch limit, double it and go on",
                playback.toggle,
                "Space",
            ),
            None,
            move("next-step", "Next &Step", "One step on", beats.forward, "Right", "chevron-right"),
            move(
                "next-mistake",
                "Next &Mistake",
                "On to the next mistake",
                playback.next_mistake,
                "Shift+Right",
                "debug-step-over",
            ),
            move(
                "next-epoch",
                "Next E&poch",
                "On to the end of the epoch",
                playback.next_epoch,
                "Ctrl+Right",
                "chevron-double-right",
            ),
            move(
                "end",
                "Train to the &End",
                "Train to the end",
                playback.to_end,
                "End; Ctrl+Down",
                "page-last",
            ),
            None,
            move(
                "previous-step",
                "Previous Step",
                "One step back",
                beats.back,
                "Left",
                "chevron-left",
            ),
            move(
                "previous-mistake",
                "Previous Mistake",
                "Back to the last mistake",
                playback.previous_mistake,
                "Shift+Left",
                "debug-step-over:mirrored",
            ),
            move(
                "previous-epoch",
                "Previous Epoch",
                "One epoch back",
                playback.previous_epoch,
                "Ctrl+Left",
                "chevron-double-left",
            ),
            Command(
                "reset",
                "&Back to the Start",
                "Back to the starting weights",
                playback.reset,
                "Home; Ctrl+Up",
                "page-first",
            ),
            move(
                "go-to",
                "&Go to Step…",
                "Jump to a step by its number",
                context.go_to_step,
                "Ctrl+G",
            ),
            None,
            Command("faster", "&Faster", "Play faster", partial(playback.shift_speed, 1), "]"),
            Command("slower", "Slo&wer", "Play slower", partial(playback.shift_speed, -1), "["),
            Command(
                "live-fit",
                "&Live Fit",
                "Train to the end after every edit",
                lambda: playback.set_live_fit(not playback.live_fit),
                "Ctrl+L",
                "lightning-bolt-outline",
                checked=lambda: playback.live_fit,
            ),
            Menu(
                "Se&ttings",
                [
                    switch("bias", "&Bias", "Let the boundary leave the origin", True, False),
                    switch("standardize", "&Standardize", "Train on z-scores", True, False),
                    switch(
                        "lift",
                        "&Quadratic Features",
                        "Let the boundary curve",
                        "quadratic",
                        "none",
                        "Q",
                    ),
                    switch("keep", "&Pocket", "Keep the best weights seen", "pocket", "last"),
                ],
            ),
            _experiment_menu(context),
        ],
    )


def _experiment_menu(context: Context) -> Menu:
    def in_tab(name: ExperimentName, title: str, hint: str) -> Command:
        run, playback = partial(context.experiment, name), context.session.playback
        return Command(name, title, hint, run, obstacle=lambda: playback.obstacle)

    return Menu(
        "E&xperiment",
        [
            in_tab("hold-out", "&Hold Out Test Points", "Set a share of each class aside"),
            in_tab("folds", "&Cross-Validate", "Test on each fold in turn"),
            None,
            in_tab("pin", "&Pin This Run", "Keep it on show while you change settings"),
            in_tab("unpin", "C&lear the Pins", "Remove the pinned runs"),
            in_tab("seeds", "Repeat over &Seeds", "How many updates it takes, seed by seed"),
        ],
    )
