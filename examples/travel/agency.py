"""A simulated travel agency. Its flights, hotels, prices and rules are made up, and nothing is booked."""

from mcp.server.mcpserver.exceptions import ToolError  # the one error whose message MCP passes on

SIMULATED = "(Simulated: not real travel information.)"
FLIGHTS = {
    "SIM101": "departs Singapore 08:00, arrives Tokyo Narita 15:55, SGD 480",
    "SIM202": "departs Singapore 22:45, arrives Tokyo Haneda 06:20 the next day, SGD 565",
    "SIM303": "departs Singapore 13:55, arrives Tokyo Haneda 21:40, SGD 790",
}
SOLD_OUT = "SIM101"  # the search does not know yet, so the plan has to change
HOTELS = {
    "Paper Crane Inn": "Asakusa, SGD 95 a night",
    "Hotel Lantern": "Shinjuku, SGD 180 a night",
}


def visa_rules(passport: str, destination: str) -> str:
    """Simulated. Entry rules for the holder of a country's passport."""
    if "singapore" not in passport.lower() or not _is_tokyo(destination):
        raise ToolError("The simulation knows only Singapore passports, and Japan.")
    return f"Singapore passport holders need no visa for tourist stays of up to 90 days in Japan. {SIMULATED}"


def search_flights(origin: str, destination: str, date: str) -> str:
    """Simulated. One-way flights on a date, with prices."""
    if not origin.lower().startswith("sin") or not _is_tokyo(destination):
        raise ToolError("The simulation has flights only from Singapore to Tokyo.")
    return "\n".join([*(f"{name} on {date}: {about}." for name, about in FLIGHTS.items()), SIMULATED])


def search_hotels(city: str) -> str:
    """Simulated. Hotels in a city, with prices."""
    if not _is_tokyo(city):
        raise ToolError("The simulation has hotels only in Tokyo.")
    return "\n".join([*(f"{name}: {about}." for name, about in HOTELS.items()), SIMULATED])


def weather(city: str, date: str) -> str:
    """Simulated. The forecast for a city on a date."""
    return f"{city} on {date}: light rain, 11 to 18 °C. {SIMULATED}"


def book_flight(flight: str, date: str) -> str:
    """Simulated. Book one seat on a flight, by its number."""
    if flight not in FLIGHTS:
        raise ToolError(f"There is no flight {flight}.")
    if flight == SOLD_OUT:
        raise ToolError(f"{flight} on {date} is sold out. {SIMULATED}")
    return f"Booked {flight} on {date}: {FLIGHTS[flight]}. {SIMULATED}"


def book_hotel(hotel: str, check_in: str, nights: int) -> str:
    """Simulated. Book one room, by the hotel's name."""
    if hotel not in HOTELS:
        raise ToolError(f"There is no hotel {hotel}.")
    return f"Booked {hotel} from {check_in} for {nights} nights: {HOTELS[hotel]}. {SIMULATED}"


def _is_tokyo(place: str) -> bool:
    return any(name in place.lower() for name in ("tokyo", "japan", "tyo", "nrt", "hnd"))


LOOKUPS = [visa_rules, search_flights, search_hotels, weather]
BOOKINGS = [book_flight, book_hotel]
