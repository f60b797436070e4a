//! Requests to a server on loopback.

use std::assert_matches;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use becalm::Harness;
use becalm::prelude::*;

#[derive(Default)]
struct Heard(Vec<HttpResponse>);

/// Serves one request. `answer` gets its head and content.
fn server(answer: impl FnOnce(String, &mut TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/scores", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut stream, mut request) = (BufReader::new(listener.accept().unwrap().0), String::new());
        while stream.read_line(&mut request).unwrap_or(0) > 2 {}
        let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        stream.by_ref().take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
        answer(request, stream.get_mut());
    });
    url
}

fn say(stream: &mut TcpStream, status: &str, body: &str) {
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nX-Rank: 3\r\n\r\n{body}", body.len()).unwrap();
}

/// Sends a request from a game that only news can wake.
fn ask(request: Request) -> Result<HttpResponse> {
    let mut app = App::new("Test");
    app.insert_resource(Rest::Deadlines).init_resource::<Heard>();
    app.add_system(|mut responses: EventReader<HttpResponse>, mut heard: ResMut<Heard>| {
        heard.0.extend(responses.read().cloned());
    });
    let mut game = Harness::without_gpu(&mut app)?;
    game.settle(5.0)?;
    let id = game.world_mut().resource_mut::<Http>().send(request);
    game.run_for(5.0)?;
    let [response] = &game.resource::<Heard>().0[..] else { bail!("not exactly one response came") };
    assert_eq!((response.request, game.resource::<Http>().pending()), (id, 0));
    Ok(response.clone())
}

#[test]
fn json_goes_there_and_back_and_wakes_a_resting_game() -> Result<()> {
    let url = server(|request, stream| {
        assert!(request.starts_with("POST /scores ") && request.contains("content-type: application/json"));
        say(stream, "201 Created", request.lines().last().unwrap());
    });
    let response = ask(Request::post(url).json(&("Zoë", 42))?)?;
    assert_eq!(response.json::<(String, u32)>()?, ("Zoë".into(), 42));
    assert_matches!(response.json::<bool>(), Err(HttpError::Unreadable { .. }));
    assert!(response.answer.unwrap().headers.contains(&("x-rank".into(), "3".into())));
    Ok(())
}

#[test]
fn a_status_of_failure_is_an_error_that_keeps_its_content() -> Result<()> {
    let url = server(|_, stream| say(stream, "404 Not Found", "no such board"));
    let response = ask(Request::get(&url))?;
    assert_eq!(response.text().unwrap_err().to_string(), format!("{url} answered with status 404"));
    assert_eq!(response.answer.unwrap().body, b"no such board");
    Ok(())
}

#[test]
fn a_request_that_gets_no_whole_answer_says_why() -> Result<()> {
    let silent = server(|_, stream| _ = stream.read(&mut [0]));
    let cut_short = server(|_, stream| _ = stream.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc"));
    let endless = server(|_, stream| {
        _ = stream.write(b"HTTP/1.1 200 OK\r\n\r\n");
        while stream.write_all(&[0; 1 << 16]).is_ok() {}
    });
    let unasked = server(|_, stream| say(stream, "200 OK", ""));
    for (request, cause) in [
        (Request::get(silent).timeout(0.2), "timeout"),
        (Request::get(cut_short), "disconnected"),
        (Request::get(endless), "over the limit"),
        (Request::get("scores.json"), "must start with http"),
        (Request::get(unasked).header("X-Name", "Zoe\r\nX-Rank: 1"), "header value"),
    ] {
        let reason = ask(request)?.answer.unwrap_err();
        assert!(reason.contains(cause), "{reason}");
    }
    Ok(())
}
