"""What `train` adds when it runs out of epochs."""

from pathlib import Path


def test_it_gives_the_verdict_and_remedies(cli):
    verdict, out = cli("explain xor.csv --json").json, cli("train xor.csv").out
    assert verdict["sentence"] in out and "Try --lift quadratic" in out
    assert "Try it without --no-bias." in cli("train and.csv --no-bias").out
    assert cli("train and.csv --epochs 2").out.endswith("Try more --epochs.\n")
    assert "Try" not in cli("train and.csv").out + cli("train xor.csv --rule adaline").out


def test_a_program_still_gets_its_output_alone(cli):
    result = cli("train xor.csv --json")
    assert not result.json["training"]["converged"] and "diagonals cross" in result.err
    assert len(cli("train xor.csv --equation text").out.splitlines()) == 1


def test_a_large_set_is_pointed_to_explain(cli):
    rows = (f"{n % 97 / 7},{n % 89 / 7},{'ab'[n % 2]}\n" for n in range(8000))
    Path("large.csv").write_text("x,y,class\n" + "".join(rows))
    assert cli("train large.csv --epochs 1").out.endswith("to perceptron-gui explain.\n")
