//! A problem's settings, its judge's, and the links that lead to one.

use crate::sandbox::real_workspace;
use judge_tests::{IgnoreCase, Settings, Sites};

const TABLE: &str = r#"
[far]
hosts = ["far.example"]
settings = { stack = 256, cfgs = ["FAR"], ignore-case = "yes-no", editions = [2024, 2018] }
"#;

fn read(manifest: &str) -> anyhow::Result<Settings> {
    Settings::read("a", &format!("[package]\nname = 'a'\n{manifest}"), &Sites::parse(TABLE)?)
}

fn settings(keys: &str) -> anyhow::Result<Settings> {
    read(&format!("[package.metadata.judge]\n{keys}"))
}

#[test]
fn a_judge_comes_from_the_link_or_the_site_and_own_settings_win() {
    for keys in ["site = 'far'", "link = 'https://M1.far.example:8/x'"] {
        let found = settings(&format!("{keys}\nignore-case = false")).unwrap();
        assert_eq!((found.site.as_deref(), found.stack), (Some("far"), Some(256 << 20)));
        assert_eq!(found.ignore_case, IgnoreCase::Never);
        assert_eq!([2018, 2021].map(|written| found.edition(written)), [2018, 2024]);
    }
    for link in ["https://notfar.example/", "https://near.example/far.example", "far"] {
        let found = settings(&format!("link = '{link}'")).unwrap();
        assert_eq!((found.edition(2021), found.site, found.stack), (2021, None, None));
    }
}

#[test]
fn a_bad_setting_is_named() {
    for setting in [
        "time_limit = 1",
        "time-limit = '1s'",
        "time-limit = 0",
        "time-limit = 2000",
        "time-limit = nan",
        "memory-limit = 0",
        "compare = 'fuzzy'",
        "compare = { float = -1 }",
        "compare = { float = 1 }",
        "compare = { float = 1e6 }",
        "compare = { float = 1e-6, relative = true }",
        "compare = { program = '' }",
        "compare = { program = 'check', float = 1e-6 }",
        "interactive = 'interact'",
        "checker-program = 'check'",
        "source-limit = 0",
        "link = 7",
        "site = 'nowhere'",
        "stack = 'big'",
        "rustc = 1.75",
        "editions = [2020]",
        "ignore-case = 'yes'",
        "input-file = '../a.in'",
        "output-file = ''",
        "interactive = true\ninput-file = 'a.in'",
    ] {
        let error = format!("{:#}", settings(setting).expect_err(setting));
        assert!(error.contains(setting.split(' ').next().unwrap()), "{error}");
    }
    let error = Sites::parse("[x.settings]\nstak = 1").err().unwrap();
    assert!(format!("{error:#}").starts_with("[x.settings]: unknown field `stak`"));
}

#[test]
fn settings_in_the_wrong_table_are_refused_and_other_tools_are_let_be() {
    for (manifest, path) in [
        ("[package.metadata.jugde]\nlink = ''", "package.metadata.jugde"),
        ("[package.metadata.Judge]", "package.metadata.Judge"),
        ("[package.metdata.judge]", "package.metdata.judge"),
        ("[judge]", "`judge`"),
        ("time-limit = 1", "package.time-limit"),
        ("[package.metadata.contest]\ncompare = 'lines'", "package.metadata.contest"),
    ] {
        assert!(read(manifest).expect_err(manifest).to_string().contains(path), "{manifest}");
    }
    settings("[package.metadata.other]\ntime-limit = 9\n[dependencies]\nfudge = {}").unwrap();
}

#[test]
fn every_link_of_a_problem_gives_its_id() {
    let sites = real_workspace().sites;
    for (id, links) in [
        (
            "codeforces 2001 a",
            &[
                "https://codeforces.com/contest/2001/problem/A?locale=ru",
                "http://m2.codeforces.ml/problemset/problem/2001/a",
                "https://codeforc.es/group/Gx/contest/2001/problem/A",
                "https://codeforces.com/contest/2001/problems",
            ][..],
        ),
        ("codeforces 100524 b1", &["https://codeforces.net/gym/100524/problem/B1"]),
        ("atcoder abc003_4", &["https://atcoder.jp/contests/abc003/tasks/abc003_4?lang=en"]),
        ("luogu p1219", &["https://www.luogu.com.cn/problem/P1219"]),
        ("cses 1624", &["https://www.cses.fi/problemset/task/1624/"]),
        ("cses 241 a", &["https://cses.fi/241/task/A"]),
        (
            "kattis ads",
            &["https://x.kattis.com/problems/ads", "kattis.com/sessions/s/problems/ads"],
        ),
        ("library-checker many_aplusb", &["https://judge.yosupo.jp/problem/many_aplusb"]),
        ("yukicoder 7", &["https://yukicoder.me/problems/no/7"]),
        (
            "aoj cgl_1_a",
            &[
                "https://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=CGL_1_A&lang=ja",
                "https://onlinejudge.u-aizu.ac.jp/courses/library/4/CGL/1/CGL_1_A",
                "https://onlinejudge.u-aizu.ac.jp/problems/CGL_1_A",
            ],
        ),
        (
            "codechef zoz",
            &[
                "https://www.codechef.com/LTIME58A/problems/ZOZ",
                "https://www.codechef.com/problems-old/ZOZ",
                "https://www.codechef.com/submit/ZOZ?tab=statement",
            ],
        ),
        ("qoj 7", &["https://qoj.ac/problem/7", "https://qoj.ac/contest/12/problem/7?v=1"]),
        ("baekjoon 1008", &["https://www.acmicpc.net/problem/1008"]),
        ("baekjoon 12 3", &["https://www.acmicpc.net/contest/problem/12/3"]),
        ("dmoj aplusb", &["https://dmoj.ca/problem/aplusb"]),
    ] {
        for link in links {
            assert_eq!(sites.identify(link, "A. Title").as_deref(), Some(id), "{link}");
        }
    }
}
