use serde_json::json;

use crate::client::{Client, hall};

#[test]
fn only_its_own_page_under_its_own_name_is_answered() {
    let folder = hall();
    let studio = Client::open(folder.path());
    let (own, port) = (studio.own_headers(), studio.host.strip_prefix("127.0.0.1:").unwrap());
    let cases = [
        (own.clone(), 200),
        (format!("{own}Origin: http://{}\r\nSec-Fetch-Site: same-origin\r\n", studio.host), 200),
        (own.replace("127.0.0.1", "localhost"), 200),
        (own.replace("127.0.0.1", "studio.example"), 403),
        (own.replace(port, "1"), 403),
        (own.replace("application/json", "text/plain"), 403),
        (format!("{own}Host: studio.example\r\n"), 403),
        (format!("{own}Origin: http://studio.example\r\n"), 403),
        (format!("{own}Origin: http://127.0.0.1:1\r\n"), 403),
        (format!("{own}Origin: null\r\n"), 403),
        (format!("{own}Sec-Fetch-Site: cross-site\r\n"), 403),
    ];
    for (headers, status) in cases {
        assert_eq!(studio.send("POST /api/state", &headers, "").0, status, "{headers}");
    }
    for path in ["/scene.toml", "/../scene.toml", "/replay.html", "/api/state"] {
        assert_eq!(studio.send(&format!("GET {path}"), &own, "").0, 404, "{path}");
    }
}

#[test]
fn no_edit_leads_out_of_the_project() {
    let (folder, other) = (hall(), hall());
    let studio = Client::open(folder.path());
    let refusal = |change| studio.refusal("edit", json!({ "do": "scene", "changes": [change] }));
    let theirs = other.path().join("hall.wkt").display().to_string();
    let mut paths = vec![theirs.clone(), format!("../{}/hall.wkt", other.path().file_name().unwrap().display())];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(other.path(), folder.path().join("networks")).unwrap();
        paths.push("networks/hall.wkt".into());
        let change = json!({ "do": "title", "node": "mood", "title": "low" });
        assert!(
            studio.refusal("edit", json!({ "do": "network", "name": "respond", "change": change })).contains("outside")
        );
    }
    for (path, text) in paths.iter().flat_map(|path| [(path, None), (path, Some("new"))]) {
        assert!(refusal(json!({ "do": "plan", "path": path, "text": text, "level": 0 })).contains("outside"), "{path}");
    }
    assert!(refusal(json!({ "do": "plan", "path": "hall.wkt", "text": "new" })).contains("another file"));
    assert!(
        refusal(json!({ "do": "set", "list": "crowd", "index": 0, "fields": { "people": theirs } }))
            .contains("does not set")
    );
    assert_eq!(studio.state()["project"]["unsaved"], json!([]));
}
