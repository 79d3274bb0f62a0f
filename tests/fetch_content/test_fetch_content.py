"""A project that builds Candor along with itself, with its own compiler, from the checkout's last commit."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def test_fetch_content_from_a_git_url(shop):
    from_the_docs = re.search(r"include\(FetchContent\)[^`]*", (CHECKOUT / "docs/compiling.md").read_text())[0]
    project = f"""cmake_minimum_required(VERSION 3.25)
    project(App CXX)
    set(CANDOR_URL "{CHECKOUT.as_uri()}")
    set(CANDOR_COMMIT {shop.run("git", "-C", CHECKOUT, "rev-parse", "HEAD")})
    {from_the_docs}
    add_executable(app "{CHECKOUT}/examples/saxpy.cpp")
    add_sycl_to_target(TARGET app)
    """
    shop.write("CMakeLists.txt", project, prelude="")
    compilers = "-DCMAKE_CXX_COMPILER=g++", "-DCMAKE_C_COMPILER=gcc", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"
    shop.run("cmake", "-S.", "-Bout", "-GNinja", *compilers)
    shop.run("cmake", "--build", "out", "--target", "app", "--parallel", "2")
    assert "1048576 of 1048576" in shop.run_without_build("out/app")
