"""The recommender views, driven with mouse and key events."""

from tests.support.builders import create_experiment


def test_rating_searched_film_changes_top_ten_and_neighbours_share_genre(open_window):
    driver = open_window(create_experiment("recommender")).wait_until_idle()
    driver.type_value("find", "die h")
    before = list(driver.snapshot.plot_data.recommendations.top_films)
    for _ in range(2):
        driver.drag_on_plot(driver.frame.view.main_plot, (0, 0))
    snapshot = driver.snapshot
    assert snapshot.settings.new_user_ratings == ((snapshot.problem.titles.index("Die Hard") + 1, 4),)
    assert list(snapshot.plot_data.recommendations.top_films) != before
    action_films = {
        "Speed",
        "Skyfall",
        "John Wick",
        "Top Gun",
        "Gladiator",
        "The Dark Knight",
        "Seven Samurai",
        "Mad Max: Fury Road",
        "Raiders of the Lost Ark",
    }
    assert {snapshot.problem.titles[film] for film in snapshot.plot_data.film_map.neighbours} <= action_films


def test_cell_click_edits_content_based_ratings_and_features(open_window):
    driver = open_window(create_experiment("recommender", scene="content"))
    before = driver.snapshot.state
    driver.drag_on_plot(driver.frame.view.main_plot, (0, -2))
    driver.drag_on_plot(driver.frame.view.main_plot, (4.3, -4))
    after = driver.snapshot.state
    assert (after.Y[2, 0], after.X[4, 1]) == (0, 0.1)
    assert after.predictions[2, 0] < before.predictions[2, 0]
