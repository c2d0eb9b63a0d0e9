"""The Qt style sheet. Placeholders are keys of `Theme.colours`; font sizes are scaled by the zoom."""

STYLE_SHEET_TEMPLATE = """
QWidget#window {{ background: {window}; }}
QFrame#card, QFrame#doctor {{ background: {card}; border: 1px solid {border}; border-radius: 8px; }}
QFrame#doctor[mood=good] {{ background: {good_fill}; }}
QFrame#doctor[mood=warn] {{ background: {warn_fill}; border-color: {warn}; }}
QFrame#doctor[mood=bad] {{ background: {bad_fill}; border-color: {bad}; }}
QScrollArea, QScrollArea > QWidget, QWidget#scrolled {{ background: transparent; border: none; }}
QLabel#notice {{ background: {ink}; color: {card}; font-size: 14px; padding: 9px 14px; border-radius: 8px; }}
QLabel#code {{ color: {accent}; font-family: monospace; font-size: 13px; }}
QFrame#lesson {{ background: {tint}; border: 1px solid {accent}; border-radius: 8px; }}
QFrame#unsaved {{ background: {bad_fill}; border-bottom: 1px solid {bad}; }}
QPushButton[list=true] {{ text-align: left; }}
QLabel#teaching {{ font-size: 15px; }}
QWidget[lit=true] {{ background: {warn_fill}; border: 1px solid {warn}; border-radius: 6px; }}
QDialog QListWidget, QPlainTextEdit {{ background: {card}; border: 1px solid {border}; border-radius: 6px; }}
QLabel#muted {{ color: {muted}; }}
QLabel#small {{ color: {muted}; font-size: 12px; }}
QLabel#caption {{ font-size: 14px; }}
QLabel#title {{ font-size: 19px; font-weight: 600; }}
QLabel#section, QPushButton#section {{ color: {muted}; font-size: 11px; font-weight: 600; }}
QPushButton, QComboBox, QLineEdit {{
    background: {card}; border: 1px solid {border}; border-radius: 6px; padding: 5px 9px; outline: none; }}
QComboBox {{ padding-right: 22px; combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 0; }}
QComboBox QAbstractItemView {{ background: {card}; border: 1px solid {border}; outline: none;
    selection-background-color: {tint}; selection-color: {ink}; }}
QPushButton::menu-indicator {{ width: 0; }}
QPushButton:hover {{ background: {tint}; }}
QPushButton:checked {{ background: {tint}; color: {accent}; border-color: {accent}; }}
QPushButton:disabled {{ color: {faint}; }}
QPushButton#primary {{ background: {accent}; color: {on_accent}; border-color: {accent}; font-weight: 600; }}
QPushButton#flat, QPushButton#section {{ background: transparent; border-color: transparent; padding: 2px; }}
QPushButton#section {{ text-align: left; padding: 2px 0; }}
QPushButton#segment, QPushButton#scene {{
    background: transparent; border-color: transparent; color: {muted}; }}
QPushButton#toggle {{ text-align: left; padding: 5px 4px; }}
QPushButton#chip {{ padding: 4px 0; }}
QPushButton#segment {{ padding: 1px 6px; font-size: 12px; }}
QPushButton#segment:checked, QPushButton#scene:checked {{ background: {tint}; color: {accent}; }}
QPushButton#flat:hover {{ background: {tint}; }}
QLineEdit#value {{ background: transparent; border-color: transparent; padding: 1px 2px; font-weight: 600; }}
QLineEdit#value:hover {{ border-color: {border}; }}
QPushButton:focus, QPushButton#flat:focus, QPushButton#section:focus, QPushButton#segment:focus,
QPushButton#scene:focus, QPushButton#primary:focus, QComboBox:focus, QLineEdit:focus, QLineEdit#value:focus {{
    border-color: {ink}; }}
QListWidget {{ background: {card}; border: none; border-right: 1px solid {border}; padding: 5px;
    outline: none; }}
QListWidget::item:disabled {{ color: {muted}; }}
QListWidget::item {{ padding: 2px 4px; border-radius: 6px; border: 1px solid transparent; }}
QListWidget::item:selected {{ background: {tint}; color: {accent}; }}
QListWidget::item:focus {{ border-color: {accent}; }}
QTableWidget {{ background: {card}; border: none; gridline-color: {border};
    selection-background-color: {tint}; selection-color: {ink}; }}
QAbstractItemView::indicator {{ width: 16px; height: 16px; border: 2px solid {muted}; border-radius: 4px; }}
QAbstractItemView::indicator:checked {{ background: {model}; border-color: {model}; }}
QTableWidget QLineEdit {{ padding: 0; border-radius: 0; }}
QHeaderView::section {{ background: {card}; color: {muted}; border: none; padding: 3px 5px;
    border-bottom: 1px solid {faint}; }}
QScrollBar:vertical {{ background: transparent; width: 7px; }}
QScrollBar::handle:vertical {{ background: {faint}; border-radius: 3px; min-height: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page {{
    height: 0; background: none; }}
QProgressBar {{ background: {border}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QMenu {{ menu-scrollable: 1; }}
QToolTip {{ background: {card}; color: {ink}; border: 1px solid {faint}; padding: 4px; }}
"""
