class_name PhalanxTokenFetcher
extends HTTPRequest
## Gets a client its connect tokens from a server's [code]POST /v1/join[/code].

const RETRY_SECONDS := 1.0

var _client: PhalanxClient
var _url: String
var _request: Dictionary


func _init(client: PhalanxClient, url: String, join_request: Dictionary) -> void:
	_client = client
	_url = (url if "://" in url else "http://" + url).trim_suffix("/")
	_request = join_request
	timeout = 10
	body_size_limit = 65536
	max_redirects = 0
	request_completed.connect(_on_answer)


func fetch() -> void:
	if is_queued_for_deletion():
		return
	cancel_request()
	var headers: PackedStringArray = ["Content-Type: application/json"]
	if request(_url + "/v1/join", headers, HTTPClient.METHOD_POST, JSON.stringify(_request)) != OK:
		_client.refuse_token("'%s' is not a server's address" % _url)


func _on_answer(result: int, code: int, _headers: PackedStringArray, body: PackedByteArray) -> void:
	if is_queued_for_deletion():
		return
	var is_transient := result != RESULT_SUCCESS or code == HTTPClient.RESPONSE_CONFLICT or code >= 500
	if is_transient and _request.has("rejoin"):
		# The server may be restarting, or failing over. The client's patience ends the attempts.
		get_tree().create_timer(RETRY_SECONDS).timeout.connect(fetch)
		return
	if result != RESULT_SUCCESS:
		_client.refuse_token("no server answers at " + _url)
		return
	var json := JSON.new()
	var answer := {}
	if json.parse(body.get_string_from_utf8()) == OK and json.data is Dictionary:
		answer = json.data
	if code != HTTPClient.RESPONSE_OK or not answer.has("token"):
		_client.refuse_token(str(answer.get("error", "%s gave no token (HTTP %d)" % [_url, code])))
	elif _client.give_token(Marshalls.base64_to_raw(str(answer.token))):
		_request["rejoin"] = answer.get("rejoin", "")
	else:
		_client.refuse_token(_client.get_error())
