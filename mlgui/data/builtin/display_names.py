"""Translatable display names for the columns and classes of built-in data sets."""

from mlgui.base.messages import Text, format_subscript, msg

_DISPLAY_NAMES = {
    "area": msg("Living area (ft²)"),
    "area_m2": msg("Living area (m²)"),
    "country": msg("Country"),
    "continent": msg("Continent"),
    "message": msg("Message"),
    "label": msg("Label"),
    "user": msg("User"),
    "film": msg("Film"),
    "rating": msg("Rating"),
    "bedrooms": msg("Bedrooms"),
    "year": msg("Year built"),
    "garage": msg("Garage (ft²)"),
    "lot": msg("Lot (ft²)"),
    "price": msg("Price ($1,000)"),
    "bill_length_mm": msg("Bill length (mm)"),
    "bill_depth_mm": msg("Bill depth (mm)"),
    "flipper_length_mm": msg("Flipper length (mm)"),
    "body_mass_g": msg("Body mass (g)"),
    "species": msg("Species"),
    "Adelie": msg("Adélie"),
    "Chinstrap": msg("Chinstrap"),
    "Gentoo": msg("Gentoo"),
    "sepal_length": msg("Sepal length (cm)"),
    "sepal_width": msg("Sepal width (cm)"),
    "petal_length": msg("Petal length (cm)"),
    "petal_width": msg("Petal width (cm)"),
    "diagnosis": msg("Diagnosis"),
    "benign": msg("benign"),
    "malignant": msg("malignant"),
    "exam1": msg("Exam 1 (points)"),
    "exam2": msg("Exam 2 (points)"),
    "refused": msg("refused"),
    "admitted": msg("admitted"),
    "test1": msg("Microchip test 1"),
    "test2": msg("Microchip test 2"),
    "rejected": msg("rejected"),
    "accepted": msg("accepted"),
    "tumour": msg("Tumour size (cm)"),
    "height": msg("Height (cm)"),
    "weight": msg("Weight (kg)"),
    "life_expectancy": msg("Life expectancy"),
    "infant_mortality": msg("Infant mortality"),
    "fertility": msg("Children per woman"),
    "log_income": msg("Income (log)"),
    "log_population": msg("Population (log)"),
    "Africa": msg("Africa"),
    "Americas": msg("Americas"),
    "Asia": msg("Asia"),
    "Europe": msg("Europe"),
    "Oceania": msg("Oceania"),
    "cm": msg("Length (cm)"),
    "inches": msg("Length (inches)"),
    "heat": msg("Heat (°C)"),
    "vibration": msg("Vibration (mm/s)"),
    "cpu": msg("CPU load (%)"),
    "memory": msg("Memory use (GB)"),
    "network": msg("Network traffic (MB/s)"),
    "normal": msg("normal"),
    "anomaly": msg("anomaly"),
    "level": msg("Change in water level"),
    "flow": msg("Water flowing out"),
    "healthy": msg("healthy"),
    "ill": msg("ill"),
    "ham": msg("not spam"),
    "spam": msg("spam"),
}
# Measurements of cell nuclei. The breast cancer data has three columns for each.
_CELL_MEASURES = {
    "radius": msg("radius"),
    "texture": msg("texture"),
    "perimeter": msg("perimeter"),
    "area": msg("area"),
    "smoothness": msg("smoothness"),
    "compactness": msg("compactness"),
    "concavity": msg("concavity"),
    "concave_points": msg("concave points"),
    "symmetry": msg("symmetry"),
    "fractal_dimension": msg("fractal dimension"),
}
for _key, _measure in _CELL_MEASURES.items():
    _DISPLAY_NAMES[f"mean_{_key}"] = msg("Mean {measure}", measure=_measure)
    _DISPLAY_NAMES[f"{_key}_error"] = msg("Error of {measure}", measure=_measure)
    _DISPLAY_NAMES[f"worst_{_key}"] = msg("Worst {measure}", measure=_measure)


def get_display_name(name: str) -> Text:
    """Return the display name of the built-in column or class `name`, or `name` if it has none."""
    if name[:1] == "x" and name[1:].isdecimal():
        return "x" + format_subscript(int(name[1:]))
    return _DISPLAY_NAMES.get(name, name)
