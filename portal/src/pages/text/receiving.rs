//! The texts for whoever writes a receiver: verifying, requests and the event reference.

texts! {
    []

    copy: "Copy", "Kopieren";
    copy_named: "Copy: {}", "Kopieren: {}";
    copied: "Copied", "Kopiert";
    new_key: "New key", "Neuer Schlüssel";

    // Verifying
    verify: "Verify a request", "Eine Anfrage prüfen";
    verify_help: "Anyone can send a request to your URL. Trust one only after these steps.",
        "Jeder kann eine Anfrage an Ihre URL senden. Vertrauen Sie ihr erst nach diesen Schritten.";
    step_body: "Take the body as the bytes that arrived. JSON that was parsed and written again does not verify.",
        "Nehmen Sie den Inhalt so, wie er ankam, Byte für Byte. Eingelesenes und neu geschriebenes JSON besteht die Prüfung nicht.";
    step_hmac_header: "Read the header {}, which has the form {}. Refuse the request if {}, in Unix seconds, is more than 5 minutes from now.",
        "Lesen Sie den Header {}, der die Form {} hat. Lehnen Sie ab, wenn {} (Unix-Sekunden) mehr als 5 Minuten von jetzt abweicht.";
    step_hmac: "Compute the HMAC-SHA256 of {}. The key is the whole secret as text, with its {}. In hex it must equal one of the {} values. Compare in constant time.",
        "Berechnen Sie den HMAC-SHA256 von {}. Der Schlüssel ist das ganze Secret als Text, samt {}. In Hex muss er einem der Werte von {} gleichen. Vergleichen Sie in konstanter Zeit.";
    step_time: "Refuse the request if the header {}, in Unix seconds, is more than 5 minutes from now.",
        "Lehnen Sie ab, wenn der Header {} (Unix-Sekunden) mehr als 5 Minuten von jetzt abweicht.";
    step_standard: "Compute the HMAC-SHA256 of {}. The key is the base64 after {}, decoded. In base64 it must equal one of the {} entries of {}. Compare in constant time.",
        "Berechnen Sie den HMAC-SHA256 von {}. Der Schlüssel ist das decodierte Base64 nach {}. In Base64 muss er einem der Einträge {} in {} gleichen. Vergleichen Sie in konstanter Zeit.";
    step_ed25519: "Compute the SHA-256 of {}. One of the {} entries of {} must be its Ed25519 signature, in base64. The key is the base64 after {}, decoded.",
        "Berechnen Sie den SHA-256 von {}. Einer der Einträge {} in {} muss dessen Ed25519-Signatur sein, in Base64. Der Schlüssel ist das decodierte Base64 nach {}.";
    step_answer: "Answer quickly with any 2xx. An event can come more than once, so drop repeats by the delivery’s ID.",
        "Antworten Sie rasch mit einem Status 2xx. Ein Ereignis kann mehrmals kommen: Erkennen Sie Wiederholungen an der ID der Zustellung.";
    libraries: "The libraries of Standard Webhooks and of Svix do these steps too.",
        "Auch die Bibliotheken von Standard Webhooks und von Svix führen diese Schritte aus.";
    run_with: "Run with", "Starten mit";
    programs_help: "Each program is a whole receiver on port 3000 of its own machine, for a server with HTTPS to pass requests to. In a framework, you need only its function that checks.",
        "Jedes Programm ist ein ganzer Empfänger auf Port 3000 des eigenen Rechners, an den ein Server mit HTTPS die Anfragen weiterreicht. In einem Framework genügt seine Prüffunktion.";

    // A request
    request: "Request", "Anfrage";
    request_of: "Request of attempt {}", "Anfrage von Versuch {}";
    hidden_value: "hidden", "verborgen";
    headers_help: "Signatures are not kept, and credentials are never shown.", "Signaturen werden nicht aufbewahrt, Zugangsdaten nie angezeigt.";
    exact: "Exact bytes", "Genaue Bytes";
    unsent: "This is the event as it is stored, and not a request that was sent.", "Dies ist das gespeicherte Ereignis, keine gesendete Anfrage.";
    same_body: "The body was that of the last attempt.", "Der Inhalt war der des letzten Versuchs.";
    wrapped: "The example stands under “example” in the data of a webhook.test event, so that your receiver never takes a test for a real event.",
        "Das Beispiel steht unter „example“ in den Daten eines Ereignisses webhook.test, damit Ihr Empfänger einen Test nie für ein echtes Ereignis hält.";
    wrapped_in_template: "So your template’s paths into the data find nothing here. The preview under Settings shows what it makes of a real event.",
        "Die Pfade Ihrer Vorlage in die Daten finden hier deshalb nichts. Die Vorschau unter „Einstellungen“ zeigt, was sie aus einem echten Ereignis macht.";
    bare: "This is a chat message, so it is filled from the example itself. Its type is still webhook.test.",
        "Dies ist eine Chat-Nachricht und wird daher aus dem Beispiel selbst gefüllt. Ihr Typ bleibt webhook.test.";

    // The event reference
    search_types: "Search types", "Typen durchsuchen";
    no_type_matches: "No type matches", "Kein Typ passt";
    field: "Field", "Feld";
    field_type: "Type", "Typ";
    required: "required", "Pflichtfeld";
    more_fields: "Further fields are in the schema.", "Weitere Felder stehen im Schema.";
    show_all: "Show all of this type", "Alles zu diesem Typ anzeigen";
    long_schema: "The JSON Schema is too long for this page, and is in the OpenAPI download.", "Das JSON-Schema ist zu lang für diese Seite und steht im OpenAPI-Download.";
    send_to: "Send to", "Senden an";
    send_example: "Send as a test", "Als Test senden";
    previous_page: "Previous page", "Vorige Seite";
}
