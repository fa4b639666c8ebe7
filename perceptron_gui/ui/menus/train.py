"""The Train menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from perceptron_gui.ui.actions import Command, Menu

if TYPE_CHECKING:
    from perceptron_gui.ui.main_window import MainWindow


def train_menu(window: "MainWindow") -> Menu:
    playback = window.session.playback

    def move(
        name: str, title: str, hint: str, run: Callable[[], None], keys: str, icon: str = ""
    ) -> Command:
        return Command(name, title, hint, run, keys, icon, lambda: playback.obstacle)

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
            move(
                "next-step",
                "Next &Step",
                "One step on",
                partial(playback.step_by, 1),
                "Right",
                "chevron-right",
            ),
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
                "end", "Train to the &End", "Train to the end", playback.to_end, "End", "page-last"
            ),
            None,
            move(
                "previous-step",
                "Previous Step",
                "One step back",
                partial(playback.step_by, -1),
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
                "Home",
                "page-first",
            ),
            move(
                "go-to", "&Go to Step…", "Jump to a step by its number", window.go_to_step, "Ctrl+G"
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
        ],
    )
