def test_explain_shows_probability_stage_and_features(vws):
    lines = vws("explain", "Sinh viên học.", "--features", "1").stdout.splitlines()
    assert lines[0] == "Sinh_viên học."
    pair, probability, stage = lines[3].split()
    assert (pair, stage) == ("Sinh_viên", "classifier")
    assert float(probability) > 0.9
    assert "=" in lines[4]
    assert lines[-1].endswith("token rules")
