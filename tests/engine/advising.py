from perceptron_gui.document.project import new_project
from perceptron_gui.explain.advice.trying import advise


def offers(data, settings):
    return advise(new_project(data, settings)).offers


def offered(data, settings):
    """The names of the remedies on offer, best first. Combined ones are joined by a plus."""
    return ["+".join(offer.remedy.names) for offer in offers(data, settings)]
