"""What the Training panel offers a network."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from perceptron_gui.document import edits
from tests.window.diagrams import mazurs_point, open_network, scattered
from tests.window.homework import words_in


def titles(dropdown):
    return [dropdown.itemText(index) for index in range(dropdown.count())]


def summary(user):
    return user.panes.training.layout().itemAt(3).widget().text()


def test_the_diagram_comes_and_goes_with_the_rule_unless_another_companion_is_open(user):
    rule = user.panes.training.rule
    user.choose(rule, "Network")
    assert "Click a weight to type it, or press Enter to start typing." in words_in(
        user.panes.neuron
    )
    user.choose(rule, "Adaline")
    assert user.panes.weights.isVisible()
    user.press("W")
    user.choose(rule, "Network")
    assert user.panes.weight_space.isVisible()


def test_units_are_typed_by_layer_and_nudged_at_the_cursor(user):
    open_network(user, scattered())
    field = user.panes.training.fields["hidden"]
    user.type_in(field, "4, 1")
    assert [len(layer) for layer in user.frame.model.layers] == [4, 1, 1]
    user.click_on(field)
    user.press("Home", "Up", "Up", "End", "Down", "Up", "Return")
    assert user.document.project.settings.hidden == (6, 2)
    user.type_in(field, "4,0")
    assert "1 to 256" in user.message and field.text() == "6,2"
    user.type_in(field, "0")
    assert not user.panes.training.fields["activation"].isVisible()


def test_only_what_fits_is_offered_and_automatic_says_what_it_comes_to(launch):
    user = launch(size=(1024, 768))
    panel, fields = user.panes.training, user.panes.training.fields
    open_network(user, scattered(kinds=3))
    shown = [name for name, field in fields.items() if field.isVisible()]
    assert shown == ["notation", "rule", "hidden", "activation", "rate", "epochs", "order"]
    assert summary(user) == "Start random"
    user.click_on(panel.more)
    assert panel.outcome.isVisible() and panel.outcome.text() == "Softmax with cross-entropy"
    assert fields["output"].x() == fields["loss"].x() == fields["seed"].x()
    assert titles(fields["keep"]) == ["Last", "Pocket", "Averaged"]
    user.document.edit("Hold Out", partial(edits.hold_out, share=0.25))
    user.choose(fields["keep"], "Lowest test loss")
    for field in filter(QComboBox.isVisible, panel.findChildren(QComboBox)):
        assert field.width() > field.fontMetrics().horizontalAdvance(field.currentText()) + 24
        assert (
            field.mapTo(panel, field.rect().topRight()).x()
            < panel.visibleRegion().boundingRect().right() + 1
        )
    user.choose(fields["output"], "tanh")
    assert titles(fields["loss"]) == ["Automatic", "Squared"]
    assert panel.outcome.text() == "tanh with squared error"
    assert summary(user) == "Output tanh, start random, keep lowest test loss"
    user.choose(panel.rule, "Perceptron")
    assert not panel.outcome.isVisible()
    user.choose(panel.course, "Hagan")
    assert "Lowest test loss" not in titles(fields["keep"]) and "factor" not in summary(user)
    by_mistake = set(titles(panel.order))
    user.document.change_settings(margin=1, rate_decay="inverse")
    by_mistake -= set(titles(panel.order))
    assert by_mistake and all("mistake" in title for title in by_mistake)
    open_network(user, mazurs_point())
    assert titles(panel.rule) == ["Automatic", "Adaline", "Batch Adaline", "Network"]
    assert panel.outcome.text() == "Linear with squared error"
    assert titles(fields["keep"]) == ["Last", "Averaged"]
