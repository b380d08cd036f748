import grimp

FRONT_ENDS = ("alerts", "api", "briefs", "cli", "demo", "export", "report", "web")


def test_no_front_end_imports_a_module_of_streams_that_can_reach_clickhouse():
    """import-linter forbids those that exist by name. This covers the ones still to be written."""
    graph = grimp.build_graph("moodtide", "streams", cache_dir=None)
    reaching = graph.find_downstream_modules("streams.store.clickhouse")
    stored = {module for module in reaching if module.startswith("streams.")}
    assert "streams.emotion.series.sql" in stored
    assert not [
        (front_end, module)
        for front_end in FRONT_ENDS
        for module in stored
        if graph.direct_import_exists(
            importer=f"moodtide.{front_end}", imported=module, as_packages=True
        )
    ]
